"""Images and sounds in a load. A study type calls `gather`, has its table's cells named, and wraps its Reading."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from tasks.files import Table
from tasks.files.problems import problem, quoted
from tasks.media import bundles, checking, names, storing
from tasks.models import Study
from tasks.seams import Progress, Reading, ReadOptions
from tasks.text import plural

SHARE_FOR_FILES = 0.8


@dataclass
class Gathered:
    """The files that a table may name: the study's, and those that came with it, which are checked."""

    study: Study
    path: Path
    options: ReadOptions
    # By the name that each has or will have in the study.
    digests: dict[str, str]
    # For each file that came, its path in the bundle by that name.
    incoming: dict[str, str] = field(default_factory=dict)
    replaced: list[str] = field(default_factory=list)
    table: Table | None = None
    wrapper: str = ""
    warnings: list[str] = field(default_factory=list)

    def name_cells(
        self, table: Table, headers: Sequence[str], groups: Iterable[object]
    ) -> tuple[Table, list[str]]:
        """The table with a file's own name in each cell of these columns that means one, and warnings.

        Among the rows of one group, equal files get the name of the first, so that they are equal cells.
        """
        finders = names.Finder(self.incoming), names.Finder(self.digests)
        rows, named, merged, warnings = table.frame[list(headers)].to_numpy().tolist(), set(), [], []
        first: dict[tuple[object, str], str] = {}
        for cells, group in zip(rows, groups, strict=True):
            for position, cell in enumerate(cells):
                if is_file_name(cell) and (name := self._meant(cell, headers[position], finders)):
                    named.add(name)
                    cells[position] = first.setdefault((group, self.digests[name]), name)
                    merged += [(name, cells[position])] * (name != cells[position])
        if merged:
            warnings.append(
                f"{table.name}: equal files are shown as one ({len(merged):,} here), "
                "such as {} and {}.".format(*map(quoted, merged[0]))
            )
        if unnamed := sorted(self.incoming.keys() - named):
            warnings.append(
                f"{table.name}: it leaves out {plural(len(unnamed), 'file')}, such as {quoted(unnamed[0])}. "
                "Such files are kept on the Media page, and are no items."
            )
        frame = table.frame.copy()
        frame[list(headers)] = pd.DataFrame(rows, index=frame.index, columns=list(headers), dtype=object)
        return replace(table, frame=frame), warnings

    def _meant(self, cell: str, header: str, finders: Sequence[names.Finder]) -> str | None:
        """A path may also begin with the zip's own folder, or leave out the folder that heads its column."""
        inner = names.tidy(cell).removeprefix(f"{self.wrapper}/") if self.wrapper else cell
        for finder in finders:
            for way in (f"{header}/{cell.strip()}", cell, inner):
                if len(found := finder.matches(way)) == 1:
                    return found[0]
        return None

    def refuse_missing(self, table: Table, headers: Iterable[str]) -> None:
        """Takes the named table. A name that finds no file would be shown as text, and give its system away."""
        for header in headers:
            for row, cell in table.frame[header].items():
                if is_file_name(cell) and cell not in self.digests:
                    count = len(names.Finder(self.digests).matches(cell))
                    cause = f"{count:,} files are named" if count else "there is no file"
                    remedy = "Give its path within the zip or folder, such as cats/1.png"
                    raise table.error(f"{cause} {quoted(cell, 200)}", row=row, column=header, remedy=remedy)

    def with_files(self, reading: Reading) -> Reading:
        """The files are stored first, so that no item ever lacks its own."""
        if not self.incoming:
            return replace(reading, warnings=[*self.warnings, *reading.warnings])

        def store(progress: Progress) -> str:
            kept = self._store(lambda share: progress(SHARE_FOR_FILES * share))
            added = reading.store(lambda share: progress(SHARE_FOR_FILES + (1 - SHARE_FOR_FILES) * share))
            return f"{added} {kept}"

        kinds = [checking.kind_of(name) for name in self.incoming]
        counts = " and ".join(plural(kinds.count(kind), str(kind)) for kind in sorted(set(kinds)))
        summary = f"{reading.summary}, from {counts}"
        if self.replaced:
            summary += f", replacing {plural(len(self.replaced), 'file')}"
        warnings = [*self.warnings, *reading.warnings]
        return replace(reading, summary=summary, warnings=warnings, store=store, only_files=not self.table)

    def _store(self, progress: Progress) -> str:
        changed, actor, replacing = set(), self.options.actor, self.options.update
        with bundles.opened(self.path, needs_folders=_needs_folders(self.options)) as bundle:
            for done, (name, inner) in enumerate(self.incoming.items()):
                file = storing.File(name, bundle.data(inner)) if inner in bundle.entries else None
                if file is None or file.digest != self.digests[name]:
                    raise problem(
                        bundle.place(inner), "it changed while it was being loaded", "Load it again"
                    )
                if storing.put(self.study, file, replacing=replacing, actor=actor):
                    changed.add(name)
                progress(done / len(self.incoming))
        said = f"Stored {plural(len(changed - set(self.replaced)), 'new file')}"
        return f"{said}, and replaced {len(self.replaced):,}." if self.replaced else f"{said}."


def is_file_name(cell: object) -> bool:
    return isinstance(cell, str) and len(cell) <= names.LONGEST and checking.looks_like_media(cell.strip())


def _needs_folders(options: ReadOptions) -> bool:
    return options.folders in ("sets", "systems")


def gather(study: Study, path: Path, options: ReadOptions, expect: Iterable[str]) -> Gathered:
    """Nothing is stored. A path that is no zip or folder brings no files and no table."""
    found = Gathered(study, path, options, dict(study.media.values_list("name", "digest")))
    if checking.looks_like_media(path.name) and path.is_file():
        remedy = "Put the files in a zip or a folder. An image for the instructions goes on the Media page"
        raise problem(path.name, "images and sounds are not loaded one by one", remedy)
    if not bundles.is_bundle(path):
        return found
    with bundles.opened(path, needs_folders=_needs_folders(options)) as bundle:
        found.table, found.wrapper, found.warnings = (
            bundle.table(options, expect),
            bundle.wrapper,
            bundle.warnings,
        )
        if not (bundle.media or found.table):
            raise problem(bundle.name, "it holds no image, sound or table", f"Use {checking.FORMATS}")
        stored, checked = {name.casefold(): name for name in found.digests}, dict(found.digests)
        found.incoming = {stored.get(inner.casefold(), inner): inner for inner in bundle.media}
        if len(found.digests | found.incoming) > checking.MAX_FILES:
            cause = f"the study would have more than the limit of {checking.MAX_FILES:,} images and sounds"
            raise problem(bundle.name, cause, "Divide them between studies")
        for name, inner in found.incoming.items():
            file = storing.File(name, bundle.data(inner))
            found.digests[name] = file.digest
            if checked.get(name) == found.digests[name]:
                continue
            checking.examine(bundle.place(inner), *file)
            if name in checked and not options.update:
                remedy = "Rename it or its folder. To replace the study's file instead, load it as an update (--update)"
                raise problem(bundle.place(inner), "the study has another file of this name", remedy)
            found.replaced += [name] * (name in checked)
    return found
