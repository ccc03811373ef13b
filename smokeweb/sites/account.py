"""A user's own page: the address for a password reset, and API tokens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from smokeweb.sites.access import user_of
from smokeweb.sites.models import Token


class EmailForm(forms.Form):
    email = forms.EmailField(required=False, max_length=254, help_text="To reset the password.")
    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, initial={"email": user.email})
        self._user = user

    def clean_password(self) -> None:
        if not self._user.check_password(self.cleaned_data["password"]):
            raise ValidationError("This is not your password.")


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=100)


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user, secret = user_of(request), None
    email = EmailForm(user, request.POST if "password" in request.POST else None)
    token = TokenForm(request.POST if "name" in request.POST else None)
    if email.is_valid():
        User.objects.filter(pk=user.pk).update(email=email.cleaned_data["email"])
        messages.success(request, "Saved.")
        return redirect("account")
    if (revoked := request.POST.get("revoke", "")).isdecimal():
        Token.objects.filter(user=user, pk=revoked[:18]).delete()
        return redirect("account")
    if token.is_valid():
        secret, token = Token.issue(user, token.cleaned_data["name"]), TokenForm()
    tokens = Token.objects.filter(user=user)
    context = {"email": email, "token": token, "secret": secret, "tokens": tokens}
    return render(request, "sites/account.html", context)
