import re
from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Field, Header, Router, Schema
from ninja.errors import HttpError
from ninja.pagination import paginate

from detector.sensitivity import DEFAULT_SENSITIVITY
from smokeweb import storage
from smokeweb.choices import Detector, Sensitivity
from smokeweb.sites.access import row_for, site_for, sites_of, user_of
from smokeweb.sites.models import Role
from smokeweb.sites.schemas import Filter, Line
from smokeweb.uploads import transfer
from smokeweb.uploads.models import State, Upload

router = Router(tags=["uploads"])

CONTENT_RANGE = re.compile(r"bytes[ =](\d{1,15})-(\d{1,15})/(\d{1,15}|\*)", re.IGNORECASE)
RAW_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class NewUpload(Schema):
    site: int
    name: Annotated[Line, Field(max_length=255)]
    size: Annotated[int, Field(ge=0, description="In bytes.")]
    detector: Detector = Detector.TUNED
    sensitivity: Sensitivity = Sensitivity(DEFAULT_SENSITIVITY)


class UploadOut(Schema):
    id: int
    site: int = Field(validation_alias="site_id")
    name: str
    size: int
    synthetic: bool
    detector: Detector
    sensitivity: Sensitivity
    created_at: datetime
    recording: UUID | None = Field(None, validation_alias="recording.pk")
    state: State
    received: int = Field(description="Bytes so far, and so the offset of the next piece.")
    progress: float = Field(description="Of the analysis, 0..1.")
    error: str | None

    @staticmethod
    def resolve_error(upload: Upload) -> str | None:
        return upload.error or None


@router.post("/uploads", response=UploadOut)
def create_upload(request: HttpRequest, body: NewUpload) -> Upload:
    site = site_for(request, body.site, Role.OPERATOR)
    if not body.size:
        raise HttpError(422, "The file is empty.")
    if body.size > transfer.MAX_BYTES:
        raise HttpError(413, f"The file is past the limit of {transfer.MAX_BYTES >> 30} GB.")
    return transfer.begin(
        site,
        user_of(request),
        body.name,
        body.size,
        detector=body.detector.value,
        sensitivity=body.sensitivity,
    )


@router.get("/uploads", response=list[UploadOut])
@paginate
def list_uploads(request: HttpRequest, site: Filter = None) -> QuerySet[Upload]:
    if site is not None:
        return site_for(request, site).uploads.select_related("recording")
    return Upload.objects.filter(site__in=sites_of(user_of(request))).select_related("recording")


@router.get("/uploads/{int:upload_id}", response=UploadOut)
def get_upload(request: HttpRequest, upload_id: int) -> Upload:
    return row_for(request, Upload, upload_id)


@router.put("/uploads/{int:upload_id}/content", response=UploadOut, openapi_extra=RAW_BODY)
def put_content(
    request: HttpRequest,
    upload_id: int,
    content_range: str = Header(alias="Content-Range", examples=["bytes 0-8388607/20000000"]),
) -> Upload:
    """Takes the next piece, of up to 8 MiB. The analysis starts with the last byte."""
    upload = row_for(request, Upload, upload_id, Role.OPERATOR)
    if not (match := CONTENT_RANGE.fullmatch(content_range.strip())):
        raise HttpError(400, "Content-Range must read 'bytes FIRST-LAST/SIZE'.")
    first, last = int(match[1]), int(match[2])
    if last >= upload.size or match[3] not in ("*", str(upload.size)):
        raise HttpError(416, f"Content-Range does not fit the upload's {upload.size} bytes.")
    with storage.spooled(request) as content:
        if not content.size or content.size != last - first + 1:
            raise HttpError(400, f"Content-Range does not fit the {content.size} bytes that came.")
        transfer.receive(upload, first, content)
    return upload


@router.post("/uploads/{int:upload_id}/cancel", response=UploadOut)
def cancel_upload(request: HttpRequest, upload_id: int) -> Upload:
    transfer.cancel(upload := row_for(request, Upload, upload_id, Role.OPERATOR))
    return upload


@router.post("/uploads/{int:upload_id}/retry", response=UploadOut)
def retry_upload(request: HttpRequest, upload_id: int) -> Upload:
    transfer.retry(upload := row_for(request, Upload, upload_id, Role.OPERATOR))
    return upload


@router.post("/uploads/{int:upload_id}/reanalyse", response=UploadOut)
def reanalyse_upload(
    request: HttpRequest,
    upload_id: int,
    sensitivity: Sensitivity | None = None,
    detector: Detector | None = None,
) -> Upload:
    """With the site's current model. Its labels stay, and pass to the events that they fit."""
    upload = row_for(request, Upload, upload_id, Role.OPERATOR)
    transfer.reanalyse(upload, detector or upload.detector, sensitivity or upload.sensitivity)
    return upload


@router.delete("/uploads/{int:upload_id}", response={204: None})
def delete_upload(request: HttpRequest, upload_id: int) -> HttpResponse:
    """Deletes the file and all that was found in it."""
    row_for(request, Upload, upload_id, Role.OPERATOR).delete()
    return HttpResponse(status=204)
