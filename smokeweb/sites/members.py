"""A site's settings page: its name and zone, its members, and the log of changes."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from smokeweb.sites.access import site_for, user_of
from smokeweb.sites.forms import SiteSettingsForm
from smokeweb.sites.models import Membership, Role, Site
from smokeweb.sites.pages import render_site_page

CHANGES_A_PAGE = 30


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int, initial=Role.OPERATOR)


class MemberForm(RoleForm):
    field_order = ["username", "password", "role"]
    username = forms.CharField(
        max_length=150,
        validators=[User.username_validator],
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    password = forms.CharField(
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Only for someone who has no account yet. They can change it.",
    )

    def __init__(self, site: Site, *args: Any) -> None:
        super().__init__(*args)
        self._site = site

    def clean(self) -> None:
        if self.errors:
            return
        name, password = self.cleaned_data["username"], self.cleaned_data["password"]
        self._user = User.objects.filter(username__iexact=name).first()
        if self._user and self._site.memberships.filter(user=self._user).exists():
            self.add_error("username", "This person is a member already.")
        elif self._user and password:
            self.add_error("password", "This account exists. To add it, leave the password empty.")
        elif not self._user and not password:
            self.add_error("password", "There is no such account. Give a password to create it.")
        elif password:
            validate_password(password)

    def save(self) -> Membership:
        values = self.cleaned_data
        user = self._user or User.objects.create_user(
            values["username"], password=values["password"]
        )
        return self._site.memberships.create(user=user, role=values["role"])


def settings_page(request: HttpRequest, site_id: int) -> HttpResponse:
    site, user = site_for(request, site_id, Role.ADMIN), user_of(request)
    details = SiteSettingsForm(
        request.POST if "timezone" in request.POST else None, instance=site_for(request, site_id)
    )
    newcomer = MemberForm(site, request.POST if "username" in request.POST else None)
    if details.is_valid() or newcomer.is_valid():
        with transaction.atomic():
            if details.is_valid():
                site = details.save()
                site.log(user, f"Set the site to {site.summary}")
            else:
                site.log(user, f"Added {newcomer.save()}")
        return redirect("site-settings", site.pk)
    context = {
        "details": details,
        "newcomer": newcomer,
        "members": site.memberships.select_related("user").order_by("user__username"),
        "roles": Role.choices,
        "page": Paginator(site.changes.all(), CHANGES_A_PAGE).get_page(request.GET.get("page")),
    }
    return render_site_page(request, site, "sites/settings.html", context)


@require_POST
@transaction.atomic
def change_member(request: HttpRequest, site_id: int, member_id: int) -> HttpResponse:
    site, user = site_for(request, site_id, Role.ADMIN), user_of(request)
    member = get_object_or_404(site.memberships, pk=member_id)
    form = RoleForm(request.POST)
    role = form.cleaned_data["role"] if form.is_valid() else member.role
    role = None if "remove" in request.POST else role
    other_admins = site.memberships.filter(role=Role.ADMIN).exclude(pk=member.pk)
    if member.role == Role.ADMIN and role != Role.ADMIN and not other_admins.exists():
        messages.error(request, "A site needs an admin. Make someone else one first.")
    elif role is None:
        site.log(user, f"Removed {member}")
        member.delete()
    elif role != member.role:
        member.role = role
        member.save()
        site.log(user, f"Set {member}")
    lost_access = member.user == user and role != Role.ADMIN and other_admins.exists()
    return redirect("home") if lost_access else redirect("site-settings", site.pk)
