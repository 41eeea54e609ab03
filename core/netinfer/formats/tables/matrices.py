"""Tables whose columns are nodes: adjacency matrices, similarity matrices and tables with a row for each sample."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from netinfer.arrays import Floats
from netinfer.data import Kind, Network
from netinfer.errors import InputError, examples
from netinfer.formats.sheets.numbers import is_gap, is_number, mostly_numbers, mostly_values
from netinfer.formats.sheets.sheet import Cells, Sheet
from netinfer.formats.sheets.vocabulary import TRUTH, names_nodes, words
from netinfer.formats.tables.records import with_notes

_TIME = re.compile(r"time( ?points?| \w+)?")


class MeasuredMatrix(InputError):
    """A matrix that makes a network only if its cells are read as measured values."""


@dataclass(frozen=True)
class Matrix:
    """Where rows and columns are the same nodes, they are in the same order."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    values: Floats

    @property
    def square(self) -> bool:
        return self.rows == self.columns

    @property
    def binary(self) -> bool:
        return bool(((self.values == 0) | (self.values == 1) | np.isnan(self.values)).all())

    @property
    def diagonal(self) -> Floats:
        """Each row's cell for itself, where the rows are among the columns."""
        position = {node: column for column, node in enumerate(self.columns)}
        return self.values[np.arange(len(self.rows)), [position[node] for node in self.rows]]

    @property
    def filled_share(self) -> float:
        """The share of pairs of different nodes whose cell is neither a gap nor zero."""
        filled = np.nan_to_num(self.values) != 0
        return float(filled[~np.eye(len(filled), dtype=bool)].mean() if self.square else filled.mean())


def has_measurements(cells: list[str]) -> bool:
    """Whether a column holds numbers that cannot be IDs. Fixed-width codes such as 0610007 can."""
    present = [cell for cell in cells if not is_gap(cell)]
    if len(present) > 2 and {cell.lower() for cell in present} <= {"0", "1", *TRUTH}:
        return True
    return mostly_numbers(present) and any(is_number(cell) and not cell.isdigit() for cell in present)


def is_matrix(sheet: Sheet) -> bool:
    """Whether all that follows the first column is numbers, the second column being no exception."""
    if not sheet.header or sheet.width < 3:
        return False
    if not sheet.dialect.holds_values:
        return False
    first, second = sheet.sample(0), sheet.sample(1)
    if not all(map(is_gap, second)) and not mostly_values(second):
        return False
    numbered = all(map(str.isdigit, first)) and not has_measurements(first)
    if numbered and [names_nodes(heading) for heading in sheet.header] == [True, True, False]:
        return False
    if has_measurements(second) or set(first) <= set(sheet.header[1:]):
        return True
    if len(set(first)) < len(first) or (names_nodes(sheet.header[1]) and sheet.width < 6):
        return False
    return not sheet.header[0] or not mostly_numbers(first) or "0" in second[1:]


def has_times(sheet: Sheet) -> bool:
    return bool(_TIME.fullmatch(words(sheet.heading(0))))


def has_sample_rows(sheet: Sheet) -> bool:
    """Whether the first column holds times or measurements, so that the IDs can only be in the header."""
    first = sheet.sample(0)
    if sheet.options.id_column or (sheet.options.orientation == "rows" and sheet.options.read_as == "table"):
        return False
    if not sheet.header or not sheet.header[0] or sheet.width < 3 or not mostly_numbers(first):
        return False
    if has_times(sheet):
        return True
    if names_nodes(sheet.header[0]):  # though G1, G2, G3 are nodes, not headings
        return all(map(names_nodes, sheet.header[:2])) and has_measurements(first)
    return has_measurements(first) or (sheet.width > 5 and 10 * len(set(first)) <= len(first))


def refuse_unlabelled(sheet: Sheet) -> None:
    """A bare block of numbers would otherwise pass for a table with numeric IDs."""
    first = sheet.sample(0)
    if sheet.header or sheet.width < 3 or not mostly_numbers(first) or not mostly_numbers(sheet.sample(1)):
        return
    only_flags = all(cell in ("0", "1") for row in sheet.dialect.sample for cell in row)
    if (
        only_flags
        or (sheet.width > 3 and has_measurements(first))
        or (sheet.width > 20 and len(set(first)) < len(first))
    ):
        cause = "these numbers have no IDs. Add a header row, and a first column with the ID of each row."
        raise InputError(cause, file=sheet.path)


def read_matrix(sheet: Sheet) -> Matrix:
    """The numbers of a sheet. Rows without IDs are numbered, unless they are as many as the columns."""
    if not sheet.header or not sheet.dialect.sample or sheet.width < 2:
        raise InputError("a matrix needs a header row of IDs, and rows of numbers below it.", file=sheet.path)
    cells = sheet.read()
    if any(cell.lower() in TRUTH for cell in sheet.sample(1)):
        cells = cells.with_truth_as_numbers(range(1, sheet.width))
    unnamed_rows = has_sample_rows(sheet)
    first = 0 if unnamed_rows and not has_times(sheet) else 1
    columns = column_ids(sheet, first)
    values = cells.numbers(range(first, sheet.width))
    if unnamed_rows:
        adjacency = len(cells) == len(columns) and (np.isin(values, (0, 1)).all() or np.allclose(values, values.T))
        return Matrix(columns if adjacency else tuple(f"row {i + 1}" for i in range(len(cells))), columns, values)
    rows = row_ids(cells, 0)
    columns = spelled_like(columns, rows)
    if rows == columns or set(rows) != set(columns):
        return Matrix(rows, columns, values)
    position = {node: i for i, node in enumerate(columns)}
    return Matrix(rows, rows, values[:, [position[node] for node in rows]])


def spelled_like(columns: Sequence[str], rows: Sequence[str]) -> tuple[str, ...]:
    """Headings in the spelling of the rows, if every row has one that differs only in case or as R rewrites names."""

    def key(node: str) -> str:
        return re.sub(r"^x(?=\d)", "", re.sub(r"\W", ".", node.casefold()))

    spelling, keys = {key(node): node for node in rows}, [key(node) for node in columns]
    if len(spelling) < len(rows) or len(set(keys)) < len(keys) or not spelling.keys() <= set(keys):
        return tuple(columns)
    return tuple(spelling.get(found, node) for found, node in zip(keys, columns, strict=True))


def row_ids(cells: Cells, column: int) -> tuple[str, ...]:
    ids = cells.ids(column)
    if (repeats := ~ids.is_first_distinct()).any():
        row = repeats.arg_true()[0]
        raise cells.error(f"'{ids[row]}' already has a row. This table needs one row for each node: merge them.", row)
    return tuple(ids)


def column_ids(sheet: Sheet, first: int) -> tuple[str, ...]:
    ids = tuple((sheet.header or [])[first:])
    repeated = [node for node, count in Counter(ids).items() if count > 1]
    if "" in ids or repeated:
        fault = f"column {ids.index('') + first + 1} has none" if "" in ids else f"{examples(repeated)} repeats"
        raise InputError(
            f"each column needs its own ID, but {fault}.", file=sheet.path, line=sheet.dialect.skipped_lines
        )
    return ids


def matrix_network(sheet: Sheet, matrix: Matrix) -> Network:
    """The edges are the cells other than zero or, with measured values, all that are not gaps."""
    kind, measured = sheet.options.kind, sheet.options.values is not None
    sides = sheet.options.orientation or "rows"
    if sides == "columns":
        matrix = Matrix(matrix.columns, matrix.rows, matrix.values.T)
    if has_sample_rows(sheet) and not matrix.square:
        raise InputError("its rows have no IDs. Add a first column with the ID of each row.", file=sheet.path)
    notes = []
    if not measured and not matrix.binary:
        if matrix.filled_share > (0.9 if matrix.square else 0.5):
            raise MeasuredMatrix(
                "its cells are measurements, not edges marked by 0 and 1. Add it as node data or, if each cell "
                "measures a pair, read it with measured values (--values).",
                file=sheet.path,
            )
        notes.append("Every cell other than 0 is an edge; the sizes of the numbers are not used.")
    present = ~np.isnan(matrix.values) if measured else np.nan_to_num(matrix.values) != 0
    symmetric = matrix.square and _is_symmetric(matrix.values)
    if kind is None:
        disjoint = set(matrix.rows).isdisjoint(matrix.columns)
        kind = Kind.BIPARTITE if disjoint else Kind.UNDIRECTED if symmetric else Kind.DIRECTED
        if kind is not Kind.UNDIRECTED:
            reason = "Rows and columns have different IDs" if disjoint else "The matrix is not symmetric"
            notes.append(f"{reason}, so it is read as {kind}, with the {sides} as sources.")
    if kind is Kind.UNDIRECTED and symmetric:
        present &= ~np.tril(present.T, -1)
    rows, columns = np.nonzero(present)
    values = matrix.values[rows, columns] if measured else None
    sources, targets = matrix.rows, matrix.columns
    if kind is not Kind.BIPARTITE:
        position = {node: i for i, node in enumerate(dict.fromkeys(sources + targets))}
        columns = np.array([position[node] for node in targets])[columns]
        sources = targets = tuple(position)
    network = Network.from_indices(sources, targets, rows, columns, kind, values=values, name=sheet.path.name)
    return with_notes(network, *sheet.notes, *notes)


def _is_symmetric(values: Floats) -> bool:
    """A matrix of which only one triangle is filled in counts as symmetric."""
    if np.array_equal(values, values.T):
        return True
    gaps = np.isnan(values)
    upper = np.triu_indices(len(values), 1)
    if gaps[upper].all() or gaps.T[upper].all():
        return True
    filled = np.nan_to_num(values)
    return np.allclose(filled, filled.T, atol=0)
