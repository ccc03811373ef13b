"""A site's rules, mutes and delivery log."""

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from smokeweb.dashboard import rows
from smokeweb.sites.access import site_for
from smokeweb.sites.pages import render_site_page

PAGE_SIZE = 30


@require_safe
def alert_list(request: HttpRequest, site_id: int) -> HttpResponse:
    stamp, site = rows.stamp(), site_for(request, site_id)
    log = Paginator(rows.alert_rows().filter(site=site), PAGE_SIZE)
    context = {
        "stamp": stamp,
        "rules": rows.rule_rows().filter(site=site),
        "page": log.get_page(request.GET.get("page")),
        "has_public_url": bool(settings.PUBLIC_URL),
    }
    return render_site_page(request, site, "dashboard/alerts.html", context)
