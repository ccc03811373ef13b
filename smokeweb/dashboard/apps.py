from django.apps import AppConfig


class DashboardConfig(AppConfig):
    name = "smokeweb.dashboard"

    def ready(self) -> None:
        from smokeweb.dashboard import live  # noqa: F401  Connects its receivers.
