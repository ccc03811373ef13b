"""The history's filters, and the events and faults that they select."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone

from smokeweb.cameras.kinds import FaultKind
from smokeweb.cameras.models import Camera, Fault
from smokeweb.dashboard.rows import event_rows
from smokeweb.events.models import Event, Verdict
from smokeweb.sites.models import Site
from smokeweb.sites.widgets import LongSelect

DEFAULT_DAYS = 14
EARLIEST, LATEST = date(2000, 1, 1), date(2200, 1, 1)


@dataclass(frozen=True)
class Selection:
    """The period runs from `start` up to, but not including, `end`."""

    site: Site
    start: datetime
    end: datetime
    cameras: list[Camera]
    has_uploads: bool
    alike: QuerySet[Event]
    """Events of the chosen kind and verdict, at any site."""
    events: QuerySet[Event]
    """Of all times, so that each query has one range for the index to serve."""
    faults: QuerySet[Fault]
    """Those that end after `start`."""

    def entries(self, before: datetime | None, count: int) -> list[Event | Fault]:
        """The newest `count` or so. Those of one instant stay together, so `before` loses none."""
        if not (times := self.times(before, count)):
            return []
        until = min(before or self.end, self.end)
        events = self.events.filter(
            started_at__gte=max(times[-1], self.start), started_at__lt=until
        )
        found: list[Any] = [
            *events,
            *self.faults.filter(started_at__gte=times[-1], started_at__lt=until),
        ]
        return sorted(found, key=lambda row: row.started_at, reverse=True)

    def times(self, before: datetime | None, count: int) -> list[datetime]:
        """When the newest `count` started."""
        sources = self.events.filter(started_at__gte=self.start), self.faults
        earlier = (own.filter(started_at__lt=min(before or self.end, self.end)) for own in sources)
        times = (t for own in earlier for t in own.values_list("started_at", flat=True)[:count])
        return sorted(times, reverse=True)[:count]


def _day(label: str) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, required=False, input_formats=["%Y-%m-%d"], widget=widget)


class HistoryForm(forms.Form):
    camera = forms.ChoiceField(required=False)
    kind = forms.ChoiceField(
        required=False,
        choices=[("", "All"), ("smoke", "Smoke"), ("fault", "Any fault"), *FaultKind.choices],
    )
    verdict = forms.ChoiceField(
        required=False, choices=[("", "All"), ("none", "None yet"), *Verdict.choices]
    )
    since = _day("From")
    until = _day("To")
    before = forms.DateTimeField(required=False, widget=forms.HiddenInput)

    def __init__(self, site: Site, query: dict[str, Any]) -> None:
        today = timezone.localdate(timezone=site.zone)
        super().__init__(query)
        self._site, self._today = site, today
        self._cameras = list(site.cameras.only("site", "name", "created_at", "deleted_at"))
        choices = [
            ("", "All"),
            ("uploads", "Uploads"),
            *((str(c.pk), str(c)) for c in self._cameras),
        ]
        self.fields["camera"] = forms.ChoiceField(
            required=False, choices=choices, widget=LongSelect
        )

    def clean(self) -> None:
        if self.errors:
            return
        values = self.cleaned_data
        values["until"] = values["until"] or self._today
        if not EARLIEST <= (values["since"] or values["until"]) <= values["until"] <= LATEST:
            raise forms.ValidationError("Give days in order, between the years 2000 and 2200.")
        if values["before"] and not EARLIEST <= values["before"].date() <= LATEST:
            raise forms.ValidationError("There is no such page.")
        values["since"] = values["since"] or values["until"] - timedelta(DEFAULT_DAYS - 1)
        self.data = {**self.data, "since": values["since"], "until": values["until"]}

    def selection(self) -> Selection:
        """Days are the site's own, which may have 23 or 25 hours."""
        site, values = self._site, self.cleaned_data
        start, end = (
            datetime.combine(day, time.min, site.zone).astimezone(UTC)
            for day in (values["since"], values["until"] + timedelta(1))
        )
        cameras = [c for c in self._cameras if values["camera"] in ("", str(c.pk))]
        where = Q(site=site)
        if values["camera"]:
            where = Q(camera=cameras[0]) if cameras else Q(site=site, camera=None)
        events = event_rows()
        faults = Fault.objects.select_related("camera").filter(
            where, Q(ended_at__gt=start) | Q(ended_at=None)
        )
        if verdict := values["verdict"]:
            events, faults = (
                events.filter(verdict="" if verdict == "none" else verdict),
                faults.none(),
            )
        if kind := values["kind"]:
            events = events if kind == "smoke" else events.none()
            faults = faults if kind == "fault" else faults.filter(kind=kind)
        has_uploads = values["camera"] in ("", "uploads")
        return Selection(
            site, start, end, cameras, has_uploads, events, events.filter(where), faults
        )
