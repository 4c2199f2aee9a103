"""Who may not take a task."""

import pytest

from tasks import jobs, studies
from tests.helpers import team
from tests.narrative.helpers import configure, finish, narrative_study

pytestmark = pytest.mark.django_db


def test_a_named_writer_does_not_compare_abstracts_of_a_narrative_that_they_have_still_to_write():
    study = narrative_study(4, launch=False, writers=3)
    *others, slow, outsider = team(study, 4)
    configure(study, **{f"writer_{seat}": who.name for seat, who in enumerate([*others, slow], 1)})
    jobs.wait_for(studies.launch(study, actor=None))
    finish(study, ["write"], others)
    for who in (slow, outsider):
        finish(study, ["compare"], [who])
    assert (slow.assignments.count(), outsider.assignments.count()) == (1, 2)
