"""Finding the answer in a model's reply."""

import pytest

from tasks.errors import UserError
from tasks.language_models.replies import json_object

YES = '{"edible": true}'


@pytest.mark.parametrize(
    "text", [YES, f"Here:\n```JSON\n{YES}\n```\nDone.", f'<think>{{"a": 1}}</think>{YES}']
)
def test_one_object_is_taken_from_a_reply(text):
    assert json_object(text) == {"edible": True}


@pytest.mark.parametrize(
    "text",
    [
        YES + YES,
        f"Not {YES}",
        f"```{YES}``` or ```{YES}```",
        f"<think>{YES}",
        '{"a": 1, "a": 2}',
        '{"a": 1e999}',
        "[1]",
    ],
)
def test_nothing_else_is_guessed_at(text):
    with pytest.raises(UserError):
        json_object(text)
