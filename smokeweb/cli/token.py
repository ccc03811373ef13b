from argparse import Namespace

from detector.errors import InputError
from smokeweb.cli.django import set_up


def run(arguments: Namespace) -> int:
    set_up()
    from django.contrib.auth.models import User

    from smokeweb.sites.models import Token

    if not (user := User.objects.filter(username=arguments.username, is_active=True).first()):
        raise InputError(f"There is no active user {arguments.username!r}.")
    print(Token.issue(user))
    return 0
