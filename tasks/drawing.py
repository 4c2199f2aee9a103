from django.templatetags.static import static

from tasks.models import Stage
from tasks.seams import Json
from tasks.text import render_markdown


def drawing(stage: Stage, shown: Json) -> Json:
    """All that a page needs to draw a screen."""
    return {
        "stage": {
            "key": stage.key,
            "title": stage.title,
            "instructions": render_markdown(stage.instructions),
        },
        "script": static(stage.task_kind.script),
        "stylesheet": static(stage.task_kind.stylesheet),
        "shown": shown,
    }
