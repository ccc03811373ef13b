from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from smokeweb.choices import Detector
from smokeweb.learning import versions
from smokeweb.learning.models import ModelState, SiteModel
from smokeweb.sites.access import row_for, site_for, user_of
from smokeweb.sites.models import Role

router = Router(tags=["models"])


class ModelOut(Schema):
    id: int
    site: int = Field(validation_alias="site_id")
    detector: Detector
    state: ModelState
    version: str = Field(description="As events name it. Empty unless it passed the gate.")
    is_outdated: bool = Field(description="Trained for an earlier release, and so not in use.")
    progress: float
    created_at: datetime
    report: dict[str, Any] = Field(description="`summary` says it all in words.")


@router.post("/sites/{int:site_id}/models", response=ModelOut)
def retrain(request: HttpRequest, site_id: int, detector: Detector = Detector.TUNED) -> SiteModel:
    """Starts a retraining on the site's labels. If it passes the gate, it goes into use."""
    site = site_for(request, site_id, Role.OPERATOR)
    return versions.ask_for_retraining(site, detector.value, user_of(request))


@router.get("/sites/{int:site_id}/models", response=list[ModelOut])
@paginate
def list_models(request: HttpRequest, site_id: int) -> QuerySet[SiteModel]:
    """Newest first."""
    return site_for(request, site_id).site_models.all()


@router.post("/sites/{int:site_id}/models/shipped/activate", response={204: None})
def use_shipped_model(
    request: HttpRequest, site_id: int, detector: Detector = Detector.TUNED
) -> HttpResponse:
    versions.choose(
        site_for(request, site_id, Role.OPERATOR), detector.value, None, user_of(request)
    )
    return HttpResponse(status=204)


@router.get("/models/{int:model_id}", response=ModelOut)
def get_model(request: HttpRequest, model_id: int) -> SiteModel:
    return row_for(request, SiteModel, model_id)


@router.post("/models/{int:model_id}/activate", response=ModelOut)
def use_model(request: HttpRequest, model_id: int) -> SiteModel:
    """Rolls back, or forward, to a retired model."""
    model = row_for(request, SiteModel, model_id, Role.OPERATOR)
    versions.choose(model.site, model.detector, model, user_of(request))
    return model
