from datetime import datetime
from typing import Annotated
from uuid import UUID

from ninja import Field, Schema

from smokeweb.alerts.models import Kind, Mute, Rule, State
from smokeweb.sites.schemas import Id, Text


class RuleChanges(Schema):
    """Fields that are left out stay as they are, or take their defaults."""

    name: Text = ""
    url: Text = Field("", description="An Apprise URL, mqtt(s)://, or http(s):// for the webhook.")
    cameras: list[Id] = Field([], max_length=1000, description="Empty means all.")
    smoke: bool | None = None
    faults: bool | None = None
    darkness: bool | None = None
    fault_after_s: int | None = None
    schedule: Text = Field("", examples=["Mon-Fri 18:00-07:00; Sat, Sun"])
    cooldown_s: int | None = None
    remind_s: int | None = None
    enabled: bool | None = None


class NewRule(RuleChanges):
    url: Text


class RuleOut(Schema):
    """It never holds the address."""

    id: int
    site: int = Field(validation_alias="site_id")
    name: str
    service: str
    cameras: list[int]
    smoke: bool
    faults: bool
    darkness: bool
    fault_after_s: int
    schedule: str
    cooldown_s: int
    remind_s: int
    enabled: bool
    error: str = Field(description="Of its latest attempt. Empty if that worked.")

    @staticmethod
    def resolve_cameras(rule: Rule) -> list[int]:
        return [camera.pk for camera in rule.cameras.all()]


class RuleWithSecret(RuleOut):
    secret: str = Field(validation_alias="target.secret", description="Signs a webhook.")


class AlertOut(Schema):
    id: UUID
    rule: int = Field(validation_alias="rule_id")
    kind: Kind
    camera: int | None = Field(validation_alias="camera_id")
    event: UUID | None = Field(validation_alias="event_id")
    created_at: datetime
    state: State
    attempts: int
    sent_at: datetime | None
    error: str


class NewMute(Schema):
    minutes: Annotated[float, Field(gt=0, le=Mute.LONGEST.total_seconds() / 60)]
    camera: Id | None = Field(None, description="Left out: all of the site's.")


class MuteOut(Schema):
    id: int
    camera: int | None = Field(validation_alias="camera_id")
    until: datetime
