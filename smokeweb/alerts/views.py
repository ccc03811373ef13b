"""The page on which a site's admins write a rule."""

from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from smokeweb.alerts import actions
from smokeweb.alerts.channels import WEBHOOK
from smokeweb.alerts.forms import RuleForm
from smokeweb.alerts.models import Rule, Undelivered
from smokeweb.sites.access import row_for, site_for, user_of
from smokeweb.sites.models import Role
from smokeweb.sites.pages import render_site_page

EXAMPLES = {
    "Email": "mailtos://USER:PASSWORD@example.org?to=guard@example.org",
    "ntfy": "ntfys://ntfy.sh/TOPIC",
    "Telegram": "tgram://BOT_TOKEN/CHAT_ID",
    "Slack": "slack://BOT_TOKEN/CHANNEL",
    "SMS": "twilio://ACCOUNT:TOKEN@FROM/TO",
    "Webhook": "https://example.org/hook",
    "MQTT": "mqtt://USER:PASSWORD@HOST/TOPIC",
}


def new_rule(request: HttpRequest, site_id: int) -> HttpResponse:
    return _edit(request, Rule(site=site_for(request, site_id, Role.ADMIN)))


@never_cache
def edit_rule(request: HttpRequest, rule_id: int) -> HttpResponse:
    return _edit(request, row_for(request, Rule, rule_id, Role.ADMIN))


def _edit(request: HttpRequest, rule: Rule) -> HttpResponse:
    secret = None
    with suppress(Undelivered):
        secret = rule.target.secret if rule.service == WEBHOOK else None
    form = RuleForm(request.POST if request.method == "POST" else None, instance=rule)
    if form.is_valid():
        return redirect("alerts", actions.save(form, user_of(request)).site_id)
    context = {"form": form, "rule": rule, "secret": secret, "examples": EXAMPLES}
    return render_site_page(request, rule.site, "alerts/edit.html", context)
