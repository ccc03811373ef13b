import hashlib
import secrets
from datetime import timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.db import models
from django.utils import timezone

USE_NOTED_EVERY = timedelta(minutes=5)


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def validate_time_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError(f"{name!r} is not a time zone. Use a name such as Europe/Madrid.")


class Role(models.IntegerChoices):
    """Each role can do all that those before it can."""

    VIEWER = 1
    OPERATOR = 2
    ADMIN = 3


class Site(models.Model):
    name = models.CharField(max_length=100)
    timezone = models.CharField("time zone", max_length=64, validators=[validate_time_zone])
    keep_days = models.PositiveSmallIntegerField(
        "days to keep footage",
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text="Older events, faults and uploads are deleted, unless they have a label. "
        "Empty keeps all.",
    )

    class Meta:
        ordering = ("name", "pk")

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def summary(self) -> str:
        kept = f", keeping {self.keep_days} days" if self.keep_days else ""
        return f"{self.name}, {self.timezone}{kept}"

    def log(self, user: User, deed: str) -> None:
        self.changes.create(username=user.username, deed=deed)


class Change(models.Model):
    """Who changed what. It holds the name as text, so that it outlasts the account."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="changes")
    made_at = models.DateTimeField(auto_now_add=True)
    username = models.CharField(max_length=150)
    deed = models.TextField()

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.deed


class Membership(models.Model):
    site = models.ForeignKey(Site, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.VIEWER)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["site", "user"], name="one_role_a_site"),)

    def __str__(self) -> str:
        return f"{self.user} as {self.get_role_display().lower()}"


class Token(models.Model):
    """An API token. Only its digest is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    name = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"{self.user}, {self.created_at:%Y-%m-%d %H:%M}"

    @classmethod
    def issue(cls, user: User, name: str = "") -> str:
        secret = "smw_" + secrets.token_urlsafe(32)
        cls.objects.create(user=user, name=name, digest=_digest(secret))
        return secret

    @classmethod
    def holder(cls, secret: str) -> User | None:
        own = cls.objects.filter(user__is_active=True, digest=_digest(secret))
        token, now = own.select_related("user").first(), timezone.now()
        if token and (not token.used_at or now - token.used_at > USE_NOTED_EVERY):
            own.update(used_at=now)
        return token.user if token else None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
