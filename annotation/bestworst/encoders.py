"""The language of a study's items, and the encoder that the server reads them with."""

from django.conf import settings

from annotation.aggregation.texts.choices import default_encoder, read_language
from tasks import registry
from tasks.models import Study


def items_language(study: Study) -> str:
    """That of the annotators' pages, unless a manager has named another."""
    named = (extension.items_language(study) for extension in registry.extensions(study))
    return next(filter(None, named), "") or read_language(study.language)


def configured_encoder(language: str) -> str:
    return settings.ENCODER or default_encoder(language)


def study_encoder(study: Study) -> str:
    return configured_encoder(items_language(study))
