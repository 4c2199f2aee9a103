"""Correcting and withdrawing items. The study's type makes each change, and this records it."""

from collections.abc import Iterable, Sequence

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from tasks import audit
from tasks.db import sql
from tasks.errors import Refused, UserError
from tasks.models import Comment, ItemChange, Person, Study
from tasks.seams import Item, Items, Touched
from tasks.text import one_line, plural

Kind = ItemChange.Kind
NUMBERS_A_QUERY = 500
LARGEST_NUMBER = 2**63 - 1


def items_of(study: Study) -> Items:
    if (items := study.study_type.items) is None:
        raise UserError("A study of this type has no items to list, correct or withdraw.")
    return items


def label(item: Item) -> str:
    return f"“{one_line(item.title, 60)}”"


def counted(study: Study, items: Sequence[Item]) -> str:
    """One item by its name, and several by their number."""
    return label(items[0]) if len(items) == 1 else plural(len(items), items_of(study).noun)


def find(study: Study, names: Iterable[str]) -> list[Item]:
    """The item that each id or exact text names, once."""
    items, found = items_of(study), {}
    for name in names:
        named = items.named(study, name) if name and storable(name) else []
        quoted = f"“{one_line(name.encode(errors='replace').decode())}”"
        if not named:
            raise UserError(f"No {items.noun} has the id or the exact text {quoted}. Nothing was changed.")
        if len(named) > 1:
            raise UserError(
                f"{quoted} names {plural(len(named), items.noun)}, so nothing was changed. "
                "Name each by an id or text that is its own, or choose them on the Items tab."
            )
        found[named[0].number] = named[0]
    return list(found.values())


def numbered(study: Study, numbers: Iterable[int]) -> dict[int, Item]:
    items = items_of(study)
    possible = sorted(number for number in set(numbers) if number <= LARGEST_NUMBER)
    found = (items.numbered(study, chunk) for chunk in _batches(possible))
    return {item.number: item for chunk in found for item in chunk}


def if_corrected(study: Study, item: Item, text: str) -> Touched:
    study.require_open()
    if not text.strip():
        raise UserError(f"The text cannot be empty. To take the {items_of(study).noun} out, withdraw it.")
    if not storable(text):
        raise UserError("The text holds U+0000 or half a surrogate pair, which is not text.")
    return items_of(study).if_corrected(study, item, text)


@sql.atomic_despite_deadlocks
def correct(study: Study, item: Item, text: str, *, actor: Person | None) -> bool:
    """Whether anything changed. `item` is as the caller saw it, and nobody may have corrected it since."""
    study.lock()
    [now] = _afresh(study, [item])
    if now.text not in (item.text, text):
        raise Refused(f"Someone has corrected this {items_of(study).noun} meanwhile, so nothing was changed.")
    return bool(_correct(study, [(now, text)], actor))


@sql.atomic_despite_deadlocks
def correct_many(study: Study, corrections: Sequence[tuple[Item, str]], *, actor: Person | None) -> int:
    """How many changed, of items that get these texts whatever they say by now."""
    study.lock()
    texts = {item.number: text for item, text in corrections}
    items = _afresh(study, [item for item, _ in corrections])
    return _correct(study, [(item, texts[item.number]) for item in items], actor)


def if_withdrawn(study: Study, items: Sequence[Item], *, undo: bool = False) -> Touched:
    study.require_open()
    changing = [item for item in items if item.withdrawn == undo]
    return items_of(study).if_withdrawn(study, changing, not undo) if changing else Touched(0, 0)


@sql.atomic_despite_deadlocks
def withdraw(study: Study, items: Sequence[Item], *, actor: Person | None, undo: bool = False) -> list[Item]:
    """Returns those that changed, as they were before."""
    study.lock()
    study.require_open()
    changing = [item for item in _afresh(study, items) if item.withdrawn == undo]
    if not changing:
        return []
    answers = [if_withdrawn(study, [item], undo=undo).answers for item in changing]
    items_of(study).set_withdrawn(study, changing, not undo)
    steps = [(item, item.text, count) for item, count in zip(changing, answers, strict=True)]
    record(study, Kind.RESTORED if undo else Kind.WITHDRAWN, steps, actor)
    return changing


def outcome(study: Study, asked: Sequence[Item], changed: Sequence[Item], *, undo: bool) -> str:
    """What `withdraw` did, in words."""
    said = [f"{'Restored' if undo else 'Withdrew'} {counted(study, changed)}."] if changed else []
    numbers = {item.number for item in changed}
    if rest := [item for item in asked if item.number not in numbers]:
        was, state = "was" if len(rest) == 1 else "were", "in use" if undo else "withdrawn"
        said.append(f"{counted(study, rest)} {was} {state} already.")
    return " ".join(said)


def storable(text: str) -> bool:
    return "\0" not in text and text.encode(errors="replace").decode() == text


def _batches(numbers: list[int]) -> list[list[int]]:
    return [numbers[start : start + NUMBERS_A_QUERY] for start in range(0, len(numbers), NUMBERS_A_QUERY)]


def _afresh(study: Study, items: Sequence[Item]) -> list[Item]:
    numbers = dict.fromkeys(item.number for item in items)
    found = numbered(study, numbers)
    if len(found) < len(numbers):
        raise UserError(f"That {items_of(study).noun} is not in this study.")
    return [found[number] for number in numbers]


def _correct(study: Study, corrections: Sequence[tuple[Item, str]], actor: Person | None) -> int:
    study.require_open()
    steps = []
    for item, text in corrections:
        if text != item.text:
            steps.append((item, text, if_corrected(study, item, text).answers))
            items_of(study).correct(study, item, text)
    if steps:
        record(study, Kind.CORRECTED, steps, actor)
    return len(steps)


def record(
    study: Study, kind: ItemChange.Kind, steps: Sequence[tuple[Item, str, int]], actor: Person | None
) -> None:
    """Each step is an item as it was, its text now, and its counted answers."""
    common = {"study": study, "kind": kind, "at": timezone.now()}
    acting = study.members.filter(person=actor).first() if actor else None
    ItemChange.objects.bulk_create(
        ItemChange(item=item.number, before=item.text, after=text, answers=answers, actor=acting, **common)
        for item, text, answers in steps
    )
    items = [item for item, _, _ in steps]
    for chunk in _batches([item.number for item in items]):
        reports = Comment.objects.filter(stage__study=study, item__in=chunk)
        if kind == Kind.RESTORED:
            _reopen(study, reports)
        else:
            reports.filter(resolved_at=None).update(resolved_at=common["at"])
    verb = {Kind.CORRECTED: "Corrected", Kind.WITHDRAWN: "Withdrew", Kind.RESTORED: "Restored"}[kind]
    audit.record(study, audit.Kind.ITEM, f"{verb} {counted(study, items)}", actor=actor)


def _reopen(study: Study, reports: QuerySet[Comment]) -> None:
    """A report that only a withdrawal had dealt with stands again, unless the text has changed since."""
    own = study.item_changes.filter(item=OuterRef("item"))
    withdrawal = own.filter(kind=Kind.WITHDRAWN, at=OuterRef("resolved_at"))
    correction = own.filter(kind=Kind.CORRECTED, at__gt=OuterRef("resolved_at"))
    reports.filter(Exists(withdrawal), ~Exists(correction)).update(resolved_at=None)
