from datetime import timedelta

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Router
from ninja.pagination import paginate

from smokeweb.alerts import actions
from smokeweb.alerts.forms import RuleForm
from smokeweb.alerts.models import Alert, Mute, Rule
from smokeweb.alerts.schemas import (
    AlertOut,
    MuteOut,
    NewMute,
    NewRule,
    RuleChanges,
    RuleOut,
    RuleWithSecret,
)
from smokeweb.sites.access import row_for, site_for, user_of
from smokeweb.sites.models import Role
from smokeweb.sites.schemas import validated

router = Router(tags=["alerts"])


@router.post("/sites/{int:site_id}/alert-rules", response=RuleWithSecret)
def create_rule(request: HttpRequest, site_id: int, body: NewRule) -> Rule:
    return _save(request, Rule(site=site_for(request, site_id, Role.ADMIN)), body)


@router.get("/sites/{int:site_id}/alert-rules", response=list[RuleOut])
@paginate
def list_rules(request: HttpRequest, site_id: int) -> QuerySet[Rule]:
    return site_for(request, site_id).alert_rules.prefetch_related("cameras")


@router.patch("/alert-rules/{int:rule_id}", response=RuleOut)
def change_rule(request: HttpRequest, rule_id: int, body: RuleChanges) -> Rule:
    return _save(request, row_for(request, Rule, rule_id, Role.ADMIN), body)


@router.delete("/alert-rules/{int:rule_id}", response={204: None})
def delete_rule(request: HttpRequest, rule_id: int) -> HttpResponse:
    """Its log, and its alerts that wait, go with it."""
    actions.delete(row_for(request, Rule, rule_id, Role.ADMIN), user_of(request))
    return HttpResponse(status=204)


@router.post("/alert-rules/{int:rule_id}/test", response=AlertOut)
def test_rule(request: HttpRequest, rule_id: int) -> Alert:
    """The outcome appears in the site's list of alerts."""
    return actions.test(row_for(request, Rule, rule_id, Role.OPERATOR))


@router.get("/sites/{int:site_id}/alerts", response=list[AlertOut])
@paginate
def list_alerts(request: HttpRequest, site_id: int) -> QuerySet[Alert]:
    """The delivery log, newest first."""
    return site_for(request, site_id).alerts.all()


@router.post("/sites/{int:site_id}/mutes", response=MuteOut)
def create_mute(request: HttpRequest, site_id: int, body: NewMute) -> Mute:
    """Events are still recorded, and one that outlasts the mute alerts then."""
    site = site_for(request, site_id, Role.OPERATOR)
    cameras = site.cameras.present()
    camera = None if body.camera is None else get_object_or_404(cameras, pk=body.camera)
    return actions.mute(site, camera, timedelta(minutes=body.minutes), user_of(request))


@router.get("/sites/{int:site_id}/mutes", response=list[MuteOut])
@paginate
def list_mutes(request: HttpRequest, site_id: int) -> QuerySet[Mute]:
    return site_for(request, site_id).mutes.current()


@router.delete("/mutes/{int:mute_id}", response={204: None})
def end_mute(request: HttpRequest, mute_id: int) -> HttpResponse:
    actions.unmute(row_for(request, Mute, mute_id, Role.OPERATOR), user_of(request))
    return HttpResponse(status=204)


def _save(request: HttpRequest, rule: Rule, body: RuleChanges) -> Rule:
    values = {**RuleForm(instance=rule).initial, **body.dict(exclude_unset=True, exclude_none=True)}
    return actions.save(validated(RuleForm(values, instance=rule)), user_of(request))
