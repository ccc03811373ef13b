"""What the apps' API calls share in reading their input and writing addresses."""

from typing import Annotated, TypeVar

from django.conf import settings
from django.forms import BaseForm
from django.http import HttpRequest
from ninja.errors import ValidationError
from pydantic import BeforeValidator, Field, StringConstraints

F = TypeVar("F", bound=BaseForm)

Line = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, pattern=r"^[^\x00-\x1f]*$"),
    Field(examples=["North valley"]),
]
"""One line of a user's text. PostgreSQL cannot store NUL, and a header cannot hold a line break."""

Text = Annotated[str, StringConstraints(max_length=20_000)]
"""Pydantic refuses the half characters that JSON can spell and no database can store."""
Id = Annotated[int, Field(ge=0, lt=2**63)]
Filter = Annotated[int | None, BeforeValidator(lambda text: None if text == "" else text)]
"""An id in a query. Left blank, it filters nothing."""


def absolute_url(request: HttpRequest, path: str) -> str:
    """Behind a proxy the request's own scheme is not the one that people use."""
    public: str | None = settings.PUBLIC_URL
    host = request.get_host()
    return f"{public if public and public.endswith(f'//{host}') else f'http://{host}'}{path}"


def validated(form: F) -> F:
    """Lets a call use a page's form, and answers its errors as the API's own."""
    if not form.is_valid():
        raise ValidationError(
            [
                {"type": error["code"], "loc": ["body", field], "msg": error["message"]}
                for field, errors in form.errors.get_json_data().items()
                for error in errors
            ]
        )
    return form
