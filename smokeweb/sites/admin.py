from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as accounts
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest

from smokeweb.sites.access import sites_of, user_of
from smokeweb.sites.models import Membership, Role, Site, Token

admin.site.unregister([User, Group])
# Django's two-box choosers and split date fields have no names for a screen reader.
admin.site.register(Group, accounts.GroupAdmin, filter_horizontal=())
admin.site.register(
    User, accounts.UserAdmin, filter_horizontal=(), readonly_fields=("last_login", "date_joined")
)


class MembershipInline(admin.StackedInline):
    model = Membership
    extra = 1


@admin.register(Site)
class SiteAdmin(admin.ModelAdmin):
    list_display = ("name", "timezone")
    inlines = (MembershipInline,)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Site]:
        return sites_of(user_of(request), Role.ADMIN)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        site, user, members = form.instance, user_of(request), formsets[0] if formsets else None
        if form.changed_data:
            site.log(user, f"Set the site to {site.summary}")
        if members:
            changed = [member for member, _ in members.changed_objects]
            for deed, group in (
                ("Added", members.new_objects),
                ("Set", changed),
                ("Removed", members.deleted_objects),
            ):
                for member in group:
                    site.log(user, f"{deed} {member}")


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin):
    """Lists and revokes. `smokeweb token` issues."""

    list_display = readonly_fields = ("user", "name", "created_at", "used_at")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
