from django.apps import AppConfig


class NarrativeConfig(AppConfig):
    name = "annotation.narrative"
