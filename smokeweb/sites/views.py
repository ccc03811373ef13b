from typing import Any

from django.contrib.auth import views as auth
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from smokeweb.sites.access import user_of
from smokeweb.sites.forms import SiteForm
from smokeweb.sites.setup import has_administrator


class Login(auth.LoginView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(needs_setup=not has_administrator(), **kwargs)


@permission_required("sites.add_site", raise_exception=True)
def new_site(request: HttpRequest) -> HttpResponse:
    form = SiteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect("dashboard", form.save_for(user_of(request)).pk)
    return render(request, "sites/new.html", {"form": form})
