"""Adds cameras from a CSV file, as spreadsheets save it. It adds all of them or none."""

import csv
import io
import re
from collections.abc import Iterator

from charset_normalizer import from_bytes
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from smokeweb.cameras import actions
from smokeweb.cameras.forms import CameraForm
from smokeweb.cameras.kinds import Kind
from smokeweb.cameras.models import Camera
from smokeweb.sites.models import Site

MAX_BYTES = 1024**2
MOST_ERRORS = 20
HEADINGS = {
    "name": ("name", "camera", "cameraname"),
    "url": ("url", "address"),
    "kind": ("kind", "type"),
    "username": ("username", "user"),
    "password": ("password",),
    "interval_s": ("intervals", "interval"),
    "detector": ("detector",),
    "sensitivity": ("sensitivity",),
    "latitude": ("latitude", "lat"),
    "longitude": ("longitude", "lon", "lng"),
    "heading": ("heading",),
    "field_of_view": ("fieldofview", "fov"),
}
"""By field: its headings, in lower case with only their letters."""
NUMBERS = {"interval_s", "latitude", "longitude", "heading", "field_of_view"}


@transaction.atomic
def import_cameras(site: Site, user: User, content: bytes) -> int:
    """Raises ValidationError with a message for each bad line."""
    errors, count = [], 0
    for line, values in _rows(content):
        form = CameraForm(values, instance=Camera(site=site))
        if form.is_valid():
            actions.save(form, user)
            count += 1
        errors += [
            f"Line {line}, {field.strip('_')}: {texts[0]}" for field, texts in form.errors.items()
        ]
        if len(errors) >= MOST_ERRORS:
            break
    if errors or not count:
        raise ValidationError(errors or "The file lists no cameras under its headings.")
    return count


def _rows(content: bytes) -> Iterator[tuple[int, dict[str, str]]]:
    if len(content) > MAX_BYTES:
        raise ValidationError(f"The file is past the limit of {MAX_BYTES >> 20} MB.")
    text = str(
        from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best() or ""
    )
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            lines = [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
        except csv.Error:
            continue
        for index, (_, headings) in enumerate(lines):
            if {"name", "url"} <= set(fields := [_field(heading) for heading in headings]):
                return ((line, _values(line, fields, cells)) for line, cells in lines[index + 1 :])
    raise ValidationError("No line has the headings name and url. Save the sheet as CSV.")


def _field(heading: str) -> str | None:
    letters = re.sub(r"\(.*\)|[^a-z]", "", heading.lower())
    return next((field for field, names in HEADINGS.items() if letters in names), None)


def _values(line: int, fields: list[str | None], cells: list[str]) -> dict[str, str]:
    if "".join(cells[len(fields) :]).strip():
        raise ValidationError(f"Line {line} has more cells than there are headings.")
    if twice := next((field for field in fields if field and fields.count(field) > 1), None):
        raise ValidationError(f"Two columns give the {twice}.")
    values = {field: cell.strip() for field, cell in zip(fields, cells, strict=False) if field}
    for field in NUMBERS & values.keys():
        if field == "interval_s" and re.fullmatch(r"[1-9][,.]\d{3}", values[field]):
            raise ValidationError(
                f"Line {line}: write the interval {values[field]} as whole seconds."
            )
        values[field] = values[field].replace(",", ".").replace("\u2212", "-").rstrip("°")
    default_kind = Kind.SNAPSHOT if values.get("interval_s") else Kind.STREAM
    values["kind"] = values.get("kind", "").lower().removesuffix("s") or default_kind
    return values | {field: values.get(field, "").lower() for field in ("detector", "sensitivity")}
