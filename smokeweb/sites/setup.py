"""The one-time link that creates the first administrator."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, get_random_string

from smokeweb.sites.forms import SiteForm

_key: str | None = None


def open_setup() -> str | None:
    """The link's path, if nobody administers the server yet. It dies with this process."""
    global _key
    _key = None if has_administrator() else get_random_string(32)
    return reverse("setup", args=[_key]) if _key else None


def has_administrator() -> bool:
    return User.objects.filter(is_superuser=True).exists()


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, key: str) -> HttpResponse:
    global _key
    if has_administrator():
        return redirect("login")
    if not (_key and constant_time_compare(key, _key)):
        raise Http404
    data = request.POST if request.method == "POST" else None
    account: UserCreationForm[User] = UserCreationForm(data)
    site = SiteForm(data, initial={"name": "My site"})
    if not all([account.is_valid(), site.is_valid()]):
        return render(request, "sites/setup.html", {"account": account, "site_form": site})
    account.instance.is_superuser = account.instance.is_staff = True
    user, _key = account.save(), None
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    return redirect("uploads", site.save_for(user).pk)
