"""The one check of a rule's settings, for the page and the API."""

from contextlib import suppress
from typing import Any, cast
from urllib.parse import urlsplit

from django import forms
from django.core.exceptions import ValidationError

from smokeweb.alerts import channels
from smokeweb.alerts.channels.webhook import new_secret
from smokeweb.alerts.guard import refusal_of
from smokeweb.alerts.models import Rule, Target, Undelivered

MOST_RULES = 50


class RuleForm(forms.ModelForm):
    url = forms.CharField(
        label="Address",
        max_length=2000,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
        help_text="It is stored encrypted, and never shown again.",
    )

    class Meta:
        model = Rule
        fields = (
            *("name", "url", "cameras", "smoke", "faults", "darkness", "fault_after_s"),
            *("schedule", "cooldown_s", "remind_s", "enabled"),
        )
        widgets = {"schedule": forms.Textarea({"rows": 3})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        rule = self.instance
        # A deleted camera stays chosen, or a rule for it alone would come to cover all.
        chosen = rule.cameras.values("pk") if rule.pk else []
        cameras = rule.site.cameras.present() | rule.site.cameras.filter(pk__in=chosen)
        self._cameras = cameras.only("site", "name", "deleted_at")
        cast("forms.ModelMultipleChoiceField[Any]", self.fields["cameras"]).queryset = cameras
        if rule.pk:
            self.fields["url"].required = False
            self.fields["url"].help_text = "One is stored. Leave this empty to keep it."

    def camera_choices(self) -> list[tuple[int, str, bool]]:
        """For the page. Django's own widget is too slow for hundreds."""
        chosen = set(map(str, self["cameras"].value() or ()))
        return [(one.pk, str(one), str(one.pk) in chosen) for one in self._cameras]

    def clean_url(self) -> str:
        if not (url := str(self.cleaned_data["url"]).strip("\ufeff\u200b<>\"'")):
            return ""
        scheme, separator, rest = url.partition("://")
        if not separator:
            raise ValidationError(
                "An address starts with its service, such as mailto:// or ntfy://."
            )
        url = f"{scheme.lower()}://{rest}"
        try:
            self.instance.service = channels.service_of(url)
        except Undelivered as error:
            raise ValidationError(str(error)) from None
        if refusal := _plain_refusal(url):
            raise ValidationError(refusal)
        return url

    def clean(self) -> None:
        rule, values = self.instance, self.cleaned_data
        if not (values.get("smoke") or values.get("faults")):
            self.add_error("smoke", "Choose smoke, faults or both.")
        if not rule.pk and rule.site.alert_rules.count() >= MOST_RULES:
            self.add_error(None, f"A site takes up to {MOST_RULES} rules.")
        if url := values.get("url"):
            secret = new_secret()
            with suppress(Undelivered):
                secret = rule.target.secret
            rule.seal(Target(url, secret))
            rule.error = ""


def _plain_refusal(url: str) -> str | None:
    """Only for a numeric host. A name is judged when it is connected to."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if "smtp=" not in parts.query:
            return refusal_of(parts.hostname or "", parts.port)
    return None
