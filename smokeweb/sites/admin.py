from django.contrib import admin
from django.http import HttpRequest

from smokeweb.sites.models import Membership, Site, Token


class MembershipInline(admin.TabularInline):
    model = Membership
    extra = 1


@admin.register(Site)
class SiteAdmin(admin.ModelAdmin):
    list_display = ("name", "timezone")
    inlines = (MembershipInline,)


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin):
    """Lists and revokes. `smokeweb token` issues."""

    list_display = readonly_fields = ("user", "created_at")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
