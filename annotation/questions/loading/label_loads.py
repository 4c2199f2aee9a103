"""What loading a table of labels would do to a study."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from annotation.questions import texts
from annotation.questions.language_models.loading import store_model_labels
from annotation.questions.loading import fitting
from annotation.questions.loading.label_files import Cell, Given, read_given
from annotation.questions.loading.labelled_items import BARE, Named, find_items
from annotation.questions.loading.stored_items import show_fields, store_items
from annotation.questions.loading.stored_labels import Labels, add_questions, store_labels
from annotation.questions.models import Field
from tasks.answered_by import AnsweredBy
from tasks.asking import RATING, SPANS, Ask, check_together
from tasks.files import Table, headers
from tasks.files.problems import quoted
from tasks.language_models.loading import ModelLoad
from tasks.models import Study
from tasks.seams import Progress, Reading, ReadOptions
from tasks.text import one_line, plural

SKIP = "or leave out invalid answers (--skip-invalid)"


def read(study: Study, table: Table, options: ReadOptions) -> Reading:
    if options.update:
        raise table.error(
            "it holds answers, which correct no items", remedy="Do not load it as an update (--update)"
        )
    questions = list(study.asked_questions.all())
    asks, live = [each.ask for each in questions], [each.ask for each in questions if not each.retired]
    given = read_given(table, options, asks)
    warnings, had_items = list(given.warnings), study.question_items.exists()
    items, new = find_items(study, given, warnings)
    column = texts.main_column(study) or next((BARE if BARE in row.cells else "text" for row in new), "")
    meant = _questions_meant(given, asks, live) if asks else _questions_made(given, column)
    made = [] if asks else check_together(list(meant.values()))
    labels = _labels(given, items, meant, warnings, options.skip_invalid)
    new = [row for row in new if row.digest in labels]
    if new and had_items:
        example = quoted(new[0].name or new[0].cells["text"])
        warnings.append(
            f"{table.name}: it adds {plural(len(new), 'item')} that the study lacks, such as {example}."
        )
    fitted = "; ".join(map(fitting.described, made))
    if made:
        warnings.append(
            f"{table.name}: the study asks nothing yet, so it gets what fits these answers: {fitted}. "
            "To have them read in another way, add your own question first."
        )
    who = {name: given.answered_by[name] for each in labels.values() for name in each}
    people = {name: kind for name, kind in who.items() if kind != AnsweredBy.MODEL}
    models = {name: ModelLoad(study, name, options.actor) for name in who if name not in people}
    by_people, by_models = _only(labels, people), _only(labels, models)

    def store(progress: Progress) -> str:
        said = f" Added a question that fits them: {fitted}." if add_questions(study, made) else ""
        # The items that are there may lack this column.
        if new and not had_items:
            show_fields(study, {column: Field.Kind.TEXT})
        added = store_items(study, new, lambda share: None)
        used = {ask.name: ask for ask in meant.values()}
        told, part = [f"Added {plural(added, 'item')}."], len(people) / len(who)
        if people:
            told.append(store_labels(study, by_people, used, people, lambda share: progress(share * part)))
        if models:
            told.append(
                store_model_labels(
                    study, by_models, used, models, lambda share: progress(part + share * (1 - part))
                )
            )
        return " ".join(told) + said

    named = f"{plural(len(models), 'model')} ({one_line(', '.join(each.name for each in models.values()))})"
    counts = [
        f"{plural(sum(map(len, own.values())), 'answer')} by {whom}"
        for own, whom in ((by_people, plural(len(people), "annotator")), (by_models, named))
        if own
    ]
    summary = f"{' and '.join(counts)} about {plural(len(labels), 'item')}"
    return Reading.of(table, summary, given.columns, warnings, store)


def _only(labels: Labels, names: Collection[str]) -> Labels:
    theirs = {key: {name: said for name, said in own.items() if name in names} for key, own in labels.items()}
    return {key: own for key, own in theirs.items() if own}


def _questions_meant(given: Given, asks: list[Ask], live: list[Ask]) -> dict[str, Ask]:
    """By the file's name for each. Labels that name none are for the only question, or the one that heads them."""
    by_key, meant = {ask.name.casefold(): ask for ask in asks}, {}
    for name in dict.fromkeys(cell.question for cell in given.cells):
        words = name or headers.bare_key(given.columns.get("label", ""))
        if ask := by_key.get(words.casefold()) or by_key.get(fitting.name_for(words).casefold()):
            meant[name] = ask
        elif not name and len(live) == 1:
            meant[name] = live[0]
        else:
            listed = ", ".join(quoted(ask.name) for ask in asks)
            cause = (
                f"the study has no question {quoted(name)}"
                if name
                else "it does not say which question it answers"
            )
            remedy = f"Give it a column named question, with one of these in each row: {listed}"
            raise given.table.error(cause, remedy=remedy)
    return meant


def _questions_made(given: Given, column: str) -> dict[str, Ask]:
    """A model may add an option that no person chose, but has no say in a question's kind."""
    heading = given.columns.get("label", "label")
    try:
        made = _fitted(given.cells, heading, column)
    except fitting.Unfit as unfit:
        raise given.table.error(str(unfit), remedy="Add that question to the study first") from None
    people = [cell for cell in given.cells if given.answered_by[cell.annotator] != AnsweredBy.MODEL]
    if len(people) < len(given.cells):
        with suppress(fitting.Unfit):
            for name, own in _fitted(people, heading, column).items():
                # Two numbers alone are taken for labels, and the models' may show them to be ratings.
                alike = made[name].kind in (own.kind, RATING)
                made[name] = replace(made[name], optional=own.optional) if alike else own
    return made


def _fitted(cells: list[Cell], heading: str, column: str) -> dict[str, Ask]:
    values = defaultdict(list)
    for cell in cells:
        values[cell.question].append(cell.value)
    answers = len({cell[:2] for cell in cells})
    return {
        name: fitting.fitting(name or heading, own, column, optional=len(own) < answers)
        for name, own in values.items()
    }


def _labels(
    given: Given, items: Mapping[str, Named], meant: Mapping[str, Ask], warnings: list[str], skip: bool
) -> Labels:
    labels: Labels = defaultdict(lambda: defaultdict(dict))
    known: dict[tuple[str, str], Any] = {}
    faults: Counter[str] = Counter()

    def leave_out(cell: Cell, cause: str, remedy: str) -> None:
        if not skip:
            raise given.table.error(cause, row=cell.row, remedy=f"{remedy}, {SKIP}")
        faults[cause] += 1

    for cell in given.cells:
        if cell.item not in items:
            leave_out(cell, f"no item has the id or the text {quoted(cell.item)}", "Load the items first")
            continue
        (key, row), ask = items[cell.item], meant[cell.question]
        try:
            if (same := (ask.name, str(cell.value))) not in known or ask.kind == SPANS:
                known[same] = fitting.value_in(ask, cell.value, row.cells.get(ask.field, ""))
        except fitting.Unfit as unfit:
            whose = (
                f"in the answer of {quoted(cell.annotator)} to {quoted(ask.name)} about {quoted(cell.item)}"
            )
            leave_out(cell, f"{whose}, {unfit}", "Correct it or the question")
            continue
        labels[key][cell.annotator][ask.name] = known[same]
    if faults:
        cause = f"left out {plural(faults.total(), 'answer')}. The first: {next(iter(faults))}"
        if not labels:
            raise given.table.error(f"nothing is valid, so it {cause}")
        warnings.append(f"{given.table.name}: {cause}.")
    return labels
