"""Lets an app say that a row changed, without knowing which pages show it."""

from django.db import models, transaction
from django.dispatch import Signal

changed = Signal()
"""Sent after the commit, with the model as sender, `pk` and `site_id`. The row may be gone."""

previewed = Signal()
"""Sent with `camera`, its `preview` and its `status`, while someone watches."""


def announce(model: type[models.Model], pk: object, site_id: int) -> None:
    transaction.on_commit(lambda: changed.send_robust(model, pk=pk, site_id=site_id))


class Announcing(models.Model):
    """A row of a site that workers and people may change at the same moment."""

    class Meta:
        abstract = True

    def change(self, only_if: models.Q, **values: object) -> bool:
        """Sets the values unless someone else got there first, and says which it was."""
        if not type(self)._default_manager.filter(only_if, pk=self.pk).update(**values):
            return False
        vars(self).update(values)
        announce(type(self), self.pk, self.serializable_value("site"))
        return True
