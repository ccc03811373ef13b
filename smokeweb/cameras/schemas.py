from datetime import datetime
from typing import Annotated, Literal

from ninja import Field, Schema

from smokeweb.cameras.kinds import FaultKind, Kind
from smokeweb.cameras.models import BLOCKS
from smokeweb.choices import Detector
from smokeweb.sites.schemas import Line, Text


class CameraChanges(Schema):
    """Fields that are left out stay as they are."""

    name: Line | None = None
    kind: Kind | None = None
    url: Text | None = None
    username: Text | None = None
    password: Text | None = None
    interval_s: float | None = None
    certificate: Text | None = Field(None, description="In PEM, to pin it.")
    detector: Detector | None = None
    sensitivity: Literal["low", "normal", "high"] | None = None
    latitude: float | None = None
    longitude: float | None = None
    heading: float | None = None
    field_of_view: float | None = None


class NewCamera(CameraChanges):
    site: int
    name: Line
    kind: Kind


class Area(Schema):
    id: int
    blocks: list[int]
    is_painted: bool
    expires_at: datetime | None


class Painting(Schema):
    blocks: Annotated[list[Annotated[int, Field(ge=0, lt=BLOCKS)]], Field(max_length=BLOCKS)]


class CameraOut(Schema):
    """It never holds the address or the login."""

    id: int
    site: int = Field(validation_alias="site_id")
    name: str
    kind: Kind
    interval_s: float | None
    detector: Detector
    sensitivity: str
    latitude: float | None
    longitude: float | None
    heading: float | None
    field_of_view: float | None
    state: Literal["starting", "watching", "smoke", "fault", "paused"]
    fault: FaultKind | None
    cause: str
    last_frame_at: datetime | None
    lag_s: float
    areas: list[Area] = Field(validation_alias="current_areas")


class FaultOut(Schema):
    kind: FaultKind
    cause: str
    started_at: datetime
    ended_at: datetime | None
