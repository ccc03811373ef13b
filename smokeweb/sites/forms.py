from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db import transaction

from smokeweb.sites.models import Membership, Role, Site, time_zones
from smokeweb.sites.widgets import LongSelect


class SiteForm(forms.ModelForm):
    class Meta:
        model = Site
        fields = ("name", "timezone")
        labels = {"name": "Site name"}
        help_texts = {"name": "A place with cameras or footage, such as a yard or a valley."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.setdefault("timezone", "UTC")
        choices = [(zone, zone) for zone in time_zones()]
        guess = {"data-guess-zone": not (self.is_bound or self.instance.pk)}
        self.fields["timezone"].widget = LongSelect(guess, choices)

    @transaction.atomic
    def save_for(self, founder: User) -> Site:
        site: Site = self.save()
        Membership.objects.create(site=site, user=founder, role=Role.ADMIN)
        site.log(founder, f"Created the site {site.name}")
        return site


class SiteSettingsForm(SiteForm):
    class Meta(SiteForm.Meta):
        fields = ("name", "timezone", "keep_days")  # type: ignore[assignment]
