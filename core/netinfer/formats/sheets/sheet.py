"""The one reader of text tables. Python looks at the first lines; polars parses the columns that are asked for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from netinfer.arrays import Flags, Floats
from netinfer.compute.memory import make_room
from netinfer.errors import InputError, examples
from netinfer.formats.sheets.dialect import Dialect, Row
from netinfer.formats.sheets.filters import Condition
from netinfer.formats.sheets.numbers import Numbers, parse_numbers
from netinfer.formats.sheets.parsing import parse_blocks, records
from netinfer.formats.sheets.presets import Preset
from netinfer.formats.sheets.vocabulary import TRUTH, names_labels, words
from netinfer.progress import Monitor
from netinfer.read_options import ReadOptions

JUDGED_BYTES = 2**22
_RECORD = "record"
_FEW_CELLS = 2_000_000
_CELL_BYTES = 45  # beside its text, while it is turned into a number


@dataclass(frozen=True)
class Sheet:
    """A table whose layout is known. ``text`` is that of the whole file, or of the worksheet called ``part``.

    The lines of a ``transposed`` sheet are the columns of the file.
    """

    path: Path
    dialect: Dialect
    text: bytes
    notes: tuple[str, ...]
    options: ReadOptions
    monitor: Monitor = field(default_factory=Monitor)
    preset: Preset | None = None
    part: str | None = None
    transposed: bool = False

    @property
    def header(self) -> Row | None:
        return self.dialect.header

    @property
    def width(self) -> int:
        return self.dialect.width

    def heading(self, column: int) -> str:
        return (self.header and self.header[column]) or f"column {column + 1}"

    @cached_property
    def headings(self) -> list[str]:
        """A heading for each column, made distinct by its number where it repeats an earlier one."""
        headings: dict[str, None] = {}
        for column in range(self.width):
            heading = self.heading(column)
            headings[f"{heading} (column {column + 1})" if heading in headings else heading] = None
        return list(headings)

    def sample(self, column: int) -> list[str]:
        """The first cells of a column."""
        return [row[column] for row in self.dialect.sample]

    def find(self, name: str) -> int:
        """The column with this heading or number, counted from 1. ``name`` also finds the one that labels the nodes."""
        headings = self.headings
        if name in headings:
            return headings.index(name)
        for spelling in (str.casefold, _loosely):
            if spelling(name) and spelling(name) in (spelled := [spelling(heading) for heading in headings]):
                return spelled.index(spelling(name))
        if name.isdecimal() and 1 <= int(name) <= self.width:
            return int(name) - 1
        if self.preset and len(aliased := self.preset.aliases.get(name.lower(), ())) == 1:
            return aliased[0]
        if name == "name" and (labels := [heading for heading in headings[1:] if names_labels(heading)]):
            return headings.index(labels[0])
        offer = (
            f"Its columns are {examples(headings, 12)}." if self.header else "It has no header: give a column number."
        )
        raise InputError(f"there is no column '{name}'. {offer}", file=self.path)

    def start(self) -> "Sheet":
        """Enough of the rows, unfiltered, to judge what the table is."""
        end = self.text.rfind(b"\n", 0, JUDGED_BYTES) + 1 if len(self.text) > JUDGED_BYTES else 0
        text = self.text[: end or None]
        if end and text.count(b'"') % 2:  # cut inside a quoted cell
            text = text[: text.rfind(b"\n", 0, text.rfind(b'"')) + 1]
        return replace(self, text=text, options=replace(self.options, filters=()), monitor=self.monitor.quiet())

    def conditions(self) -> list[tuple[Condition, int]]:
        """Each filter with its column. One on the organism of an edge holds for both of its ends."""
        aliases = self.preset.aliases if self.preset else {}
        parsed = (Condition.parse(written, self.path) for written in self.options.filters)
        return [(one, at) for one in parsed for at in aliases.get(one.column.lower()) or [self.find(one.column)]]

    def read(self, columns: Sequence[int] | None = None) -> "Cells":
        """Whole columns as trimmed text, without the rows that are blank in all of them or fail a filter."""
        conditions = self.conditions()
        wanted = dict.fromkeys([*(range(self.width) if columns is None else columns), *(at for _, at in conditions)])
        frame, count = self._gathered(list(wanted), conditions)
        cells = Cells(self, frame.drop(_RECORD), frame[_RECORD])
        for condition, column in conditions:
            if condition.is_numeric and len(cells):
                cells = cells.where(condition.compare(cells.numbers([column])[:, 0]))
        return replace(cells, notes=(self._filter_note(conditions, len(cells), count),)) if conditions else cells

    def error(self, cause: str, record: int) -> InputError:
        """An error at a record. Lines are only counted here, so that reading never pays for them."""
        line, _ = next(islice(records(self.text, self.dialect, self.path), record, None), (None, None))
        if self.transposed:
            return InputError(f"with rows and columns swapped, {cause}", file=self.path)
        return InputError(cause, file=self.path, line=line)

    def _gathered(self, columns: list[int], conditions: list[tuple[Condition, int]]) -> tuple[pl.DataFrame, int]:
        """The rows that may pass the filters, and the number of all. One column too many is parsed, as a check."""
        names = [str(column) for column in columns]
        derived = {str(at): how for at, how in (self.preset.derived if self.preset else {}).items() if at in columns}
        inputs = (int(name) for how in derived.values() for name in how.meta.root_names())
        parsed = list(dict.fromkeys([*columns, *inputs, self.width]))
        by_point = self.options.decimal != "comma"
        tests = [one.admits(pl.col(str(at))) for one, at in conditions if by_point or not one.is_numeric]
        kept = [pl.DataFrame(schema={_RECORD: pl.UInt32} | dict.fromkeys(names, pl.String))]
        # The first two columns asked for are IDs, whose leading zeros matter.
        as_text = {*columns[:2], *map(int, derived), *(at for one, at in conditions if not one.is_numeric)}
        whole = [at for _, at in conditions if at not in as_text and all(map(str.isdecimal, self.sample(at)))]
        first = count = 0
        for block in parse_blocks(self.text, self.dialect, parsed, self.path, self.monitor, whole):
            if (surplus := block[str(self.width)]).null_count() < len(surplus):
                raise self.error(
                    f"this row has more cells than the {self.width} of the others. Remove the extra cell, or put "
                    "quotes around a value that contains the separator.",
                    first + surplus.is_not_null().arg_true()[0],
                )
            replaced = [_for_each_distinct(block, how).alias(name) for name, how in derived.items()]
            frame = (block.with_columns(replaced) if replaced else block)[names].with_row_index(_RECORD, first)
            first += block.height
            if all(column.has_nulls() for column in frame.get_columns()[1:]):
                frame = frame.filter(pl.any_horizontal(pl.exclude(_RECORD).is_not_null()))
            count += frame.height
            kept.append((frame.filter(*tests) if tests else frame).cast({str(at): pl.String for at in whole}))
            self._require_room(sum(map(len, kept)) * len(names))
        return pl.concat(kept[1:] or kept), count

    def _require_room(self, cells: int) -> None:
        if cells > _FEW_CELLS and not make_room(cells * _CELL_BYTES):
            cause = f"it has over {cells:,} cells, more than the free memory can hold. Keep fewer rows or columns."
            raise InputError(cause, file=self.path)

    def _filter_note(self, conditions: list[tuple[Condition, int]], kept: int, count: int) -> str:
        filters = " and ".join(self.options.filters)
        if 0 < kept < count or not count:
            return f"Kept the {kept:,} of {count:,} rows with {filters}."
        columns = dict.fromkeys(column for _, column in conditions)
        start = self.start().read(list(columns))
        held = "; ".join(
            f"'{self.heading(at)}' holds {examples(start.text(at).drop_nulls().unique(maintain_order=True), 5)}"
            for at in columns
        )
        if not kept:
            raise InputError(f"no row has {filters}. Change the filter: {held}.", file=self.path)
        return f"Every row has {filters}, so none is left out: {held}."


@dataclass(frozen=True)
class Cells:
    """Columns of a sheet, addressed by their position in it. Empty cells are null."""

    sheet: Sheet
    frame: pl.DataFrame
    records: pl.Series
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return self.frame.height

    def text(self, column: int) -> pl.Series:
        return self.frame[str(column)]

    def where(self, kept: Flags | pl.Series, note: str | None = None) -> "Cells":
        """Some of the rows. The note is made if any are left out, with their number in place of its ``{}``."""
        if not (dropped := len(self) - int(kept.sum())):
            return self
        notes = (*self.notes, note.replace("{}", f"{dropped:,}", 1)) if note else self.notes
        return Cells(self.sheet, self.frame.filter(kept), self.records.filter(kept), notes)

    def error(self, cause: str, row: int) -> InputError:
        return self.sheet.error(cause, self.records[row])

    def ids(self, column: int) -> pl.Series:
        """A column in which every row must have an ID."""
        ids = self.text(column)
        if ids.has_nulls():
            cause = f"the ID in column {column + 1} is missing. Fill it in, or remove the row."
            raise self.error(cause, ids.is_null().arg_true()[0])
        return ids

    def with_truth_as_numbers(self, columns: Sequence[int]) -> "Cells":
        flags = (self.text(column).str.to_lowercase().replace(TRUTH) for column in columns)
        return replace(self, frame=self.frame.with_columns(flags))

    def parse(self, columns: Sequence[int]) -> Numbers:
        chosen = self.frame[[str(column) for column in columns]]
        semicolons = self.sheet.dialect.separator == ";"
        return parse_numbers(chosen, expect_decimal_comma=semicolons, decimal=self.sheet.options.decimal)

    def numbers(self, columns: Sequence[int]) -> Floats:
        """Columns that must hold numbers or gaps."""
        parsed = self.parse(columns)
        self.require_numbers(columns, parsed)
        return parsed.values

    def require_numbers(self, columns: Sequence[int], parsed: Numbers) -> None:
        self._refuse(columns, parsed.text, "is not a number. Correct it, or leave the cell empty if it is unknown.")
        self._refuse(
            columns,
            parsed.ambiguous,
            "could have a decimal comma or a thousands separator. Say which is the decimal mark (--decimal).",
        )

    def _refuse(self, columns: Sequence[int], faults: Flags, cause: str) -> None:
        if faults.any():
            row, position = map(int, np.argwhere(faults)[0])
            column = columns[position]
            raise self.error(f"'{self.text(column)[row][:60]}' under '{self.sheet.heading(column)}' {cause}", row)


def _for_each_distinct(block: pl.DataFrame, how: pl.Expr) -> pl.Series:
    """A database repeats its texts from row to row, and looking one up is quicker than searching it again."""
    cells = block[list(dict.fromkeys(how.meta.root_names()))]
    results = cells.unique().with_columns(result=how)
    return cells.join(results, on=cells.columns, how="left", nulls_equal=True, maintain_order="left")["result"]


def _loosely(heading: str) -> str:
    return words(re.sub(r"^\d+\)", "", heading)).replace(" ", "")
