"""The one check of a camera's settings, for the page, the API, the CSV import and the admin."""

import ssl
from contextlib import suppress
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from detector.live.address import Address
from detector.live.faults import FeedError
from smokeweb.cameras.addresses import MASK, Pasted, masked, split_login
from smokeweb.cameras.kinds import Kind
from smokeweb.cameras.models import Camera

DEFAULT_INTERVAL_S = 10
MAX_CAMERAS = 10_000


class CameraForm(forms.ModelForm):
    url = forms.CharField(
        label="Address",
        required=False,
        max_length=2000,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
        help_text="A login in it is moved to the next two fields.",
    )
    password = forms.CharField(
        required=False,
        strip=False,
        max_length=200,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    class Meta:
        model = Camera
        fields = (
            *("name", "kind", "url", "username", "password", "interval_s", "certificate"),
            *("detector", "sensitivity", "latitude", "longitude", "heading", "field_of_view"),
        )
        widgets = {
            "username": forms.TextInput({"autocomplete": "off"}),
            "certificate": forms.Textarea({"rows": 3, "spellcheck": "false"}),
        }
        help_texts = {
            "certificate": "For a camera with its own self-signed certificate. Test offers it.",
            "detector": "The published methods miss more smoke, alarm falsely far more often, and "
            "take up to a core each.",
            "sensitivity": "Higher finds more smoke, and raises more false alarms.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._stored = Address("")
        with suppress(FeedError):
            self._stored = self.instance.address if self.instance.pk else self._stored
        if self.instance.pk:
            self.initial["url"] = masked(self._stored.url)
        if self._stored.password:
            self.fields["password"].help_text = "One is stored. Leave this empty to keep it."
        for name in {"detector", "sensitivity"} & self.fields.keys():
            self.fields[name].required = False

    def clean_detector(self) -> str:
        return str(self.cleaned_data["detector"] or self.instance.detector)

    def clean_sensitivity(self) -> str:
        return str(self.cleaned_data["sensitivity"] or self.instance.sensitivity)

    def clean_certificate(self) -> str:
        certificate: str = self.cleaned_data["certificate"].replace("\r", "")
        try:
            if certificate:
                ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=certificate)
        except (ssl.SSLError, TypeError, ValueError):
            raise ValidationError("This is not a certificate in PEM form.") from None
        return certificate

    def clean_url(self) -> Pasted:
        text = self.cleaned_data["url"]
        self._echo("")
        if self.cleaned_data.get("kind") == Kind.DEMO:
            return Pasted("", "", "")
        if not text:
            raise ValidationError("Give the camera's address.")
        pasted = (
            Pasted(self._stored.url, "", "")
            if text == self.initial.get("url")
            else split_login(text)
        )
        self._echo(masked(pasted.url))
        if f"={MASK}" in pasted.url or pasted.url.endswith(f"&{MASK}"):
            raise ValidationError(f"Type the values that show as {MASK} again.")
        if self.cleaned_data.get("kind") == Kind.SNAPSHOT and not pasted.url.startswith("http"):
            raise ValidationError("A snapshot address starts with http:// or https://.")
        return pasted

    def clean(self) -> dict[str, Any]:
        super().clean()
        values = self.cleaned_data
        self._check_room_and_name()
        is_snapshot = values.get("kind") == Kind.SNAPSHOT
        interval_s = values.get("interval_s")
        values["interval_s"] = (
            (DEFAULT_INTERVAL_S if interval_s is None else interval_s) if is_snapshot else None
        )
        for one, other in ("heading", "field_of_view"), ("latitude", "longitude"):
            if (values.get(one) is None) != (values.get(other) is None) and not self.errors:
                self.add_error(one, f"Give both {one} and {other.replace('_', ' ')}, or neither.")
        if not self.errors:
            self._seal(values["url"])
        return values

    def _echo(self, url: str) -> None:
        """A form that is shown again with its errors must not show a password."""
        self.data = {**dict(self.data.items()), "url": url}

    def _check_room_and_name(self) -> None:
        others = Camera.objects.present().exclude(pk=self.instance.pk)
        site = self.cleaned_data.get("site") or self.instance.site_id
        if others.filter(site=site, name=self.cleaned_data.get("name")).exists():
            self.add_error("name", "The site already has a camera of this name.")
        if not self.instance.pk and others.count() >= MAX_CAMERAS:
            self.add_error(None, f"A server takes up to {MAX_CAMERAS} cameras.")

    def _seal(self, pasted: Pasted) -> None:
        values, stored = self.cleaned_data, self._stored
        for field, in_url in ("username", pasted.username), ("password", pasted.password):
            if in_url and values[field] not in ("", in_url, getattr(stored, field)):
                self.add_error(field, "The address holds another one. Give it in one place.")
                return
            values[field] = in_url or values[field]
        moved = (pasted.url, values["certificate"]) != (stored.url, stored.certificate)
        login_dropped = not pasted.url or (stored.username and not values["username"])
        kept = "" if values["password"] or login_dropped else stored.password
        if kept and moved:
            self.add_error(
                "password", "The address or certificate changed. Enter the password again."
            )
        elif moved or kept != stored.password or values["password"] or not self.instance.sealed:
            self.instance.seal(pasted.url, values["password"] or kept)

    def changed_labels(self) -> list[str]:
        """Unlike `changed_data`, it sees a change behind the mask, or a login pasted in the URL."""
        values = self.cleaned_data | {"url": self.cleaned_data["url"].url}
        before = {**self.initial, "url": self._stored.url, "password": ""}
        changed = [name for name in self.fields if values[name] != before.get(name)]
        return [str(self.fields[name].label or name).lower() for name in changed]
