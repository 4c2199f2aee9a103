"""The items that a table of labels names: the study's own, or new ones."""

from collections import defaultdict

from annotation.questions import texts
from annotation.questions.loading.label_files import Given
from annotation.questions.loading.stored_items import Row, stored_items
from tasks.files import mturk
from tasks.files.columns import check_item_count
from tasks.files.problems import quoted
from tasks.limits import MAX_ITEM_CHARACTERS
from tasks.models import Study

# An item's digest in the study, and its row.
Named = tuple[int, Row]
# The column of an item of which only its name is known.
BARE = "item"
ABOUT_ANSWERS = ("answered_by", "order", "seconds")


def find_items(study: Study, given: Given, warnings: list[str]) -> tuple[dict[str, Named], list[Row]]:
    """By the file's name for each, and those that are new. One that the study could not show is in neither."""
    table, main = given.table, texts.main_column(study)
    by_id, by_text = defaultdict(list), defaultdict(list)
    for each in stored_items(study):
        by_id[each.row.name].append(each)
        by_text[each.row.cells.get(texts.column_of(each.row.cells, main), "")].append(each)
    shown = list(study.shown_fields.values_list("column", flat=True))
    (described, left_out), named, new = _described(given, shown), {}, []
    for name in dict.fromkeys(cell.item for cell in given.cells):
        found = by_id.get(name.strip()) or by_text.get(name, [])
        if len(found) > 1:
            cause = f"{quoted(name)} names {len(found):,} of the study's items"
            raise table.error(cause, remedy="Name each by an id that is its own")
        row = described.get(name) or Row(name.strip(), "", "", {BARE: name})
        if found:
            named[name] = found[0].digest, found[0].row
        elif all(column in row.cells for column in shown):
            if max(map(len, row.cells.values())) > MAX_ITEM_CHARACTERS:
                cause = f"the item {quoted(name)} has more than {MAX_ITEM_CHARACTERS:,} characters"
                raise table.error(cause, remedy="Shorten it")
            named[name] = row.digest, row
            new.append(row)
    check_item_count(table, sum(map(len, by_id.values())) + len(new))
    if new and left_out:
        warnings.append(
            f"{table.name}: its new items are stored without {', '.join(map(quoted, left_out))}, which may belong to "
            "the answers. To keep that with the items, load a table of the items first."
        )
    return named, new


def _described(given: Given, shown: list[str]) -> tuple[dict[str, Row], list[str]]:
    """What the table says of each item: the columns that are the same in all of its rows. Also the other headers."""
    table, header = given.table, given.columns.get("item")
    if header is None:
        return {}, []
    names, text = table.frame[header], table.find("text")
    repeats, about_answers = (
        names.duplicated().any(),
        {*given.columns.values(), *map(table.find, ABOUT_ANSWERS)},
    )
    others = [
        each
        for each in mturk.item_columns(table.frame.columns)
        if each not in about_answers and not mturk.is_answer(each)
    ]
    frame = table.frame[[each for each in others if repeats or each in (text, *shown)]].map(str)
    kept = [each for each in frame if frame[each].groupby(names).nunique().max() == 1]
    # However the file spells it, as in Text or Input.text.
    frame = frame[kept].rename(columns={} if text in shown else {text: "text"})
    places = dict.fromkeys(names, ("", ""))
    if given.origins is not None:
        origins = given.origins[["set", "system"]].assign(item=names).drop_duplicates()
        if len(again := origins[origins.duplicated("item")]):
            cause = (
                f"the item {quoted(again['item'].iloc[0])} has another set or system than in an earlier row"
            )
            raise table.error(cause, row=again.index[0], remedy="Give each output a name of its own")
        places = {name: (group, system) for group, system, name in origins.to_numpy().tolist()}
    first, rows = ~names.duplicated(), {}
    for name, cells in zip(names[first], frame[first].to_numpy().tolist(), strict=True):
        own = dict(zip(frame.columns, cells, strict=True))
        if header == text or BARE in shown or "text" not in own:
            own["text" if header == text else BARE] = name
        rows[name] = Row("" if header == text else name.strip(), *places[name], own)
    return rows, [each for each in others if each not in kept]
