"""The HTTP API. Each app brings its own calls."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI

from smokeweb.alerts import api as alerts
from smokeweb.analysis import api as analysis
from smokeweb.cameras import api as cameras
from smokeweb.events import api as events
from smokeweb.events import label_api as labels
from smokeweb.learning import api as learning
from smokeweb.sites import api as sites
from smokeweb.storage import DiskFull, StorageDown
from smokeweb.uploads import api as uploads
from smokeweb.uploads.transfer import Conflict

STATUS_BY_ERROR = {PermissionDenied: 403, Conflict: 409, DiskFull: 507, StorageDown: 503}

api = NinjaAPI(title="smokeweb", version="1", auth=sites.TokenOrSession(), urls_namespace="api")
for module in (sites, cameras, uploads, analysis, events, labels, learning, alerts):
    api.add_router("", module.router)


def _explain(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    status = next(code for kind, code in STATUS_BY_ERROR.items() if isinstance(error, kind))
    return api.create_response(request, {"detail": str(error)}, status=status)


for kind in STATUS_BY_ERROR:
    api.add_exception_handler(kind, _explain)
