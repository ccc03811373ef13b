"""Lets an app say that a row changed, without knowing which pages show it."""

from django.db import models, transaction
from django.dispatch import Signal

changed = Signal()
"""Sent after the commit, with the model as sender, `pk` and `site_id`. The row may be gone."""

previewed = Signal()
"""Sent with `camera`, its `preview` and its `status`, while someone watches."""


def announce(model: type[models.Model], pk: object, site_id: int) -> None:
    transaction.on_commit(lambda: changed.send_robust(model, pk=pk, site_id=site_id))
