"""Setting a stage's test: its questions, pass mark and tries."""

from django.db import transaction
from django.db.models import Max, QuerySet

from tasks.errors import UserError
from tasks.models import Question, Stage
from tasks.seams import Example

MOST_QUESTIONS = 50


def current(stage: Stage) -> QuerySet[Question]:
    return stage.questions.filter(retired=False)


def needed(stage: Stage, questions: int) -> int:
    """The fewest right answers that reach the pass mark."""
    return -(-stage.pass_mark * questions // 100)


@transaction.atomic
def set_rules(stage: Stage, *, tested: bool, pass_mark: int, tries: int) -> None:
    """A test that has no questions yet starts with those that come with the stage's kind of task."""
    stage.study.lock()
    if tested and not current(stage).exists():
        if not (examples := stage.task_kind.stock_examples(stage)):
            raise UserError("A test needs at least one question. Add one first.")
        for example in examples:
            save(stage, example)
    stage.tested, stage.pass_mark, stage.tries = tested, pass_mark, tries
    stage.save(update_fields=["tested", "pass_mark", "tries"])


@transaction.atomic
def save(stage: Stage, example: Example, replaces: Question | None = None) -> Question:
    stage.study.lock()
    kind = stage.task_kind
    key = kind.validate(kind.example(stage, example.source), example.key)
    if replaces:
        if not current(stage).filter(id=replaces.id).update(retired=True):
            raise UserError("Someone else has changed or removed this question. Open it again from the list.")
        position = replaces.position
    elif current(stage).count() >= MOST_QUESTIONS:
        raise UserError(f"A test has at most {MOST_QUESTIONS} questions. Remove one first.")
    else:
        position = stage.questions.aggregate(last=Max("position", default=0))["last"] + 1
    return stage.questions.create(
        position=position, source=example.source, key=key, explanation=example.explanation
    )


@transaction.atomic
def remove(question: Question) -> None:
    stage = question.stage
    stage.study.lock()
    stage.refresh_from_db(fields=["tested"])
    if stage.tested and not current(stage).exclude(id=question.id).exists():
        raise UserError("This is the test's only question. Add another first, or turn the test off.")
    Question.objects.filter(id=question.id).update(retired=True)
