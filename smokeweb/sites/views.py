import hashlib
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import permission_required
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from smokeweb.sites.access import user_of
from smokeweb.sites.forms import SiteForm
from smokeweb.sites.setup import has_administrator


class Login(auth.LoginView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(needs_setup=not has_administrator(), **kwargs)


class Reset(auth.PasswordResetView):
    template_name, email_template_name = "sites/reset.html", "sites/reset.txt"
    success_url = reverse_lazy("login")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(can_mail=bool(settings.EMAIL_HOST), **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        """One mail in five minutes to an address, however often a stranger asks."""
        messages.success(self.request, "If an account has that address, a link is on its way.")
        key = hashlib.sha256(form.cleaned_data["email"].casefold().encode()).hexdigest()
        if not (settings.EMAIL_HOST and cache.add(f"reset-{key}", True, 300)):
            return redirect("login")
        self.extra_email_context = {"link_url": settings.LINK_URL}
        return super().form_valid(form)


@permission_required("sites.add_site", raise_exception=True)
def new_site(request: HttpRequest) -> HttpResponse:
    form = SiteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect("dashboard", form.save_for(user_of(request)).pk)
    return render(request, "sites/new.html", {"form": form})
