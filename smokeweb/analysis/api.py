from django.core.files.base import ContentFile
from django.http import HttpRequest
from ninja import Router

from detector.isolation import last_message
from smokeweb.analysis.footage import JOBS
from smokeweb.sites.access import site_for, user_of
from smokeweb.sites.models import Role
from smokeweb.uploads import transfer
from smokeweb.uploads.api import UploadOut
from smokeweb.uploads.models import Upload

router = Router(tags=["uploads"])


@router.post("/sites/{int:site_id}/sample", response=UploadOut)
def upload_sample(request: HttpRequest, site_id: int) -> Upload:
    """Renders a synthetic clip, and analyses it like any other upload."""
    site = site_for(request, site_id, Role.OPERATOR)
    content = last_message(f"{JOBS}.uploads:render_sample")
    upload = transfer.begin(site, user_of(request), "sample.mp4", len(content), synthetic=True)
    transfer.receive(upload, 0, ContentFile(content))
    return upload
