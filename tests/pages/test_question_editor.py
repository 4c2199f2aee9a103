from tests.questions.helpers import questions_study


def test_a_first_question_is_told_that_it_has_nothing_to_depend_on(db, client):
    """The page's script hides the fields of a condition when it is given an empty list."""
    study = questions_study(1, asks=(), launch=False)
    client.force_login(study.members.get().person)
    for path in ("questions/new/", "questionnaire/new/"):
        assert '<script type="application/json">[]</script>' in client.get(f"/studies/labels/{path}").text
