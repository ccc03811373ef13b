import pytest
from django.test import Client

from smokeweb.sites.models import Role
from tests.server import PASSWORD


def roles(site):
    return dict(site.memberships.values_list("user__username", "role"))


def test_an_admin_adds_changes_and_removes_members(admin, outsider, site):
    page = f"/sites/{site.pk}/settings/"
    admin.post(page, {"username": "new", "password": PASSWORD, "role": Role.VIEWER})
    admin.post(page, {"username": "Outsider", "role": Role.VIEWER})
    assert Client().post("/login/", {"username": "new", "password": PASSWORD}).status_code == 302
    for name, form in ("new", {"role": Role.OPERATOR}), ("outsider", {"remove": 1}):
        admin.post(
            f"/sites/{site.pk}/members/{site.memberships.get(user__username=name).pk}/", form
        )
    assert roles(site) == {"admin": Role.ADMIN, "new": Role.OPERATOR}
    for deed in "Added new as viewer", "Set new as operator", "Removed outsider as viewer":
        assert deed in admin.get(page).text


@pytest.mark.parametrize(
    ("username", "password", "cause"),
    [
        ("outsider", PASSWORD, "This account exists"),
        ("nobody", "", "no such account"),
        ("new", "password", "too common"),
        ("admin", "", "a member already"),
    ],
)
def test_a_mistake_changes_no_account(admin, outsider, site, username, password, cause):
    form = {"username": username, "password": password, "role": Role.VIEWER}
    assert cause in admin.post(f"/sites/{site.pk}/settings/", form).text
    assert roles(site) == {"admin": Role.ADMIN}


def test_the_last_admin_stays(admin, site):
    url = f"/sites/{site.pk}/members/{site.memberships.get().pk}/"
    assert "needs an admin" in admin.post(url, {"remove": 1}, follow=True).text
    assert roles(site) == {"admin": Role.ADMIN}


def test_a_dashboard_renews_the_login(viewer, site):
    cookie = viewer.head(f"/sites/{site.pk}/").cookies["smokeweb_session"]
    assert cookie["max-age"] >= 7 * 86400
