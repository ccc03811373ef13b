from importlib import import_module

from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "smokeweb.learning"

    def ready(self) -> None:
        import_module("smokeweb.learning.versions")
