"""Tables and matrices that describe nodes."""

from dataclasses import replace

import numpy as np
import polars as pl

from netinfer.arrays import Flags, Floats
from netinfer.data import Molecules, NodeData, Similarity, Table
from netinfer.errors import InputError, examples
from netinfer.formats.sheets.numbers import Numbers, is_gap, mostly_numbers
from netinfer.formats.sheets.opening import transposed
from netinfer.formats.sheets.sheet import Cells, Sheet
from netinfer.formats.sheets.vocabulary import (
    MISSING,
    names_description,
    names_labels,
    names_nodes,
    names_samples,
    names_smiles,
    words,
)
from netinfer.formats.tables.matrices import (
    has_measurements,
    has_sample_rows,
    has_times,
    is_matrix,
    read_matrix,
    refuse_unlabelled,
    row_ids,
    spelled_like,
)
from netinfer.formats.tables.time_series import read_time_series
from netinfer.formats.tables.transforms import Duplicates, logged

_LONGEST_CATEGORY = 60
_MOST_GRADES = 12
_MOST_ROWS_A_NODE = 4
_AXES = {"x", "y", "z"}
_TURNED = "The columns are read as nodes and the rows as samples."


def pairs_its_nodes(sheet: Sheet) -> bool:
    """Whether the rows of a matrix have the IDs of its columns."""
    return is_matrix(sheet) and set(ids := sheet.sample(0)) <= set(spelled_like(sheet.headings, ids))


def describes_molecules(sheet: Sheet) -> bool:
    """Whether there are SMILES, one to a node. A table of drugs and their targets may list them too, in every row."""
    column = _smiles_column(sheet)
    return column is not None and len(set(ids := sheet.sample(int(column == 0)))) >= 0.9 * len(ids)


def id_column(sheet: Sheet) -> int:
    if sheet.options.id_column:
        return sheet.find(sheet.options.id_column)
    smiles = _smiles_column(sheet)
    return int(smiles == 0 or (smiles != 1 and _has_row_numbers(sheet))) or _later_ids(sheet)


def nodes_are_columns(sheet: Sheet) -> bool:
    if sheet.options.orientation:
        return sheet.options.orientation == "columns"
    return not (sheet.options.id_column or _later_ids(sheet)) and (has_sample_rows(sheet) or _names_its_samples(sheet))


def node_data_from(sheet: Sheet) -> NodeData:
    options = sheet.options
    if not options.id_column:
        refuse_unlabelled(sheet)
    if not sheet.dialect.sample:
        raise InputError("there are no rows below the header. Check that it was saved completely.", file=sheet.path)
    if sheet.width < 2:
        raise InputError("there are IDs but no data. Put the values in further columns.", file=sheet.path)
    if (column := _smiles_column(sheet)) is not None and not (options.columns or nodes_are_columns(sheet)):
        return _from_smiles(sheet, column)
    data: NodeData
    if options.read_as == "similarity":
        data = _from_matrix(sheet)
    elif not nodes_are_columns(sheet):
        data = _from_matrix(sheet) if options.as_network is None and pairs_its_nodes(sheet) else _from_table(sheet)
    elif has_sample_rows(sheet):
        if options.columns:
            cause = "its columns are nodes and its samples have no names, so they cannot be chosen. Use a filter."
            raise InputError(cause, file=sheet.path)
        data = read_time_series(sheet) if has_times(sheet) else _from_matrix(sheet)
    else:
        data = _from_table(transposed(replace(sheet, notes=(*sheet.notes, _TURNED))))
    return logged(data) if options.log and isinstance(data, Table) else data


def _later_ids(sheet: Sheet) -> int:
    """Where the first column plainly holds no IDs, a later one that does; else 0."""
    first = sheet.sample(0)
    if not sheet.header or names_nodes(sheet.header[0]):
        return 0
    if len(set(first)) > 0.7 * len(first) and not has_measurements(first):
        return 0
    named = (column for column, heading in enumerate(sheet.header) if names_nodes(heading))
    found = [at for at in named if len(set(ids := sheet.sample(at))) == len(ids) and not mostly_numbers(ids)]
    return min(found, key=lambda column: names_description(sheet.heading(column)), default=0)


def _names_its_samples(sheet: Sheet) -> bool:
    """Whether the first column is headed like samples, and the columns outnumber the rows as genes do samples."""
    return names_samples(sheet.heading(0)) and sheet.width > len(sheet.dialect.sample) and is_matrix(sheet)


def _smiles_column(sheet: Sheet) -> int | None:
    headings = enumerate(sheet.header or ()) if sheet.width > 1 else ()
    return next((column for column, heading in headings if names_smiles(heading)), None)


def _from_smiles(sheet: Sheet, column: int) -> Molecules:
    first = id_column(sheet)
    cells, headings = _with_ids(sheet.read(), first), sheet.headings
    distinct = cells.frame.select(pl.struct(str(first), str(column)).is_first_distinct()).to_series()
    cells = cells.where(distinct, "Left out {} row(s) that repeat the ID and SMILES of another.")
    if sheet.options.collapse == "first":
        cells = cells.where(
            cells.text(first).is_first_distinct(), "Left out {} row(s) for an ID that has an earlier one."
        )
    notes = cells.notes
    others = [other for other in _data_columns(sheet, first) if other != column]
    label = next((other for other in others if names_labels(sheet.heading(other))), None)
    if unused := [headings[other] for other in others if other != label]:
        notes += (f"Only the SMILES are learned from. To use {examples(unused)} too, give them in another file.",)
    return Molecules(
        ids=row_ids(cells, first),
        smiles=tuple("" if is_gap(text) else text for text in cells.text(column).fill_null("")),
        name=sheet.path.name,
        annotations={"name" if c == label else headings[c]: tuple(cells.text(c).fill_null("")) for c in others},
        notes=sheet.notes + notes,
        file_shape=(len(cells), len(others) + 1),
    )


def _from_matrix(sheet: Sheet) -> NodeData:
    matrix = read_matrix(sheet)
    name, notes, values = sheet.path.name, sheet.notes, matrix.values
    if sheet.options.read_as == "similarity" and not matrix.square:
        raise InputError("a similarity matrix needs the same IDs on its rows and its columns.", file=sheet.path)
    if matrix.square:
        values = np.where(np.isnan(values), values.T, values)
        if np.diagonal(values).any() or sheet.options.read_as == "similarity":
            return Similarity(ids=matrix.rows, values=values, name=name, notes=notes)
        # Profiles suit distances and adjacency alike; taken for similarities, distances would be reversed.
        notes += ("Its diagonal is zero, so the cells are not similarities; each row is used as a node's profile.",)
    elif has_sample_rows(sheet):
        notes += (_TURNED,)
        return Table(ids=matrix.columns, columns=matrix.rows, values=values.T, name=name, notes=notes)
    return Table(ids=matrix.rows, columns=matrix.columns, values=values, name=name, notes=notes)


def _from_table(sheet: Sheet) -> Table:
    first, headings = id_column(sheet), sheet.headings
    columns = _data_columns(sheet, first)
    cells = _with_ids(sheet.read([first, *columns]), first)
    shape = len(cells), len(columns)
    cells = _checked_for_duplicates(cells, first)
    columns = [column for column in columns if cells.text(column).null_count() < len(cells)]
    described = _described_columns(sheet, columns, first)
    numeric, values = _numeric_columns(cells, [column for column in columns if column not in described])

    categories, annotations = {}, {}
    label = next((column for column in columns if column in described and names_labels(sheet.heading(column))), None)
    for column in sorted(set(columns) - set(numeric)):
        text = cells.text(column).fill_null("")
        text = text.set(text.str.to_lowercase().is_in(MISSING), "")
        if column not in described and (sheet.options.columns or _is_category(text)):
            categories[headings[column]] = text.str.normalize("NFKC")
        else:
            annotations["name" if column == label else headings[column]] = text
    if not (numeric or categories or annotations):
        raise InputError("there are IDs but no data. Put the values in further columns.", file=sheet.path)
    rows = Duplicates(cells.text(first), values, sheet.options.collapse or "mean")
    notes = sheet.notes + cells.notes + rows.notes
    if first and not sheet.options.id_column and first == _later_ids(sheet):
        notes += (f"The IDs are read from '{headings[first]}' (--id-column).",)
    if unused := [heading for heading in annotations if heading != "name"]:
        notes += (f"Kept as descriptions, and not learned from: {examples(unused, 8)}.",)
    return Table(
        ids=rows.ids,
        name=sheet.path.name,
        columns=tuple(headings[column] for column in numeric),
        values=rows.values(),
        categories=rows.texts(categories),
        annotations=rows.texts(annotations),
        notes=notes,
        file_shape=shape,
    )


def _data_columns(sheet: Sheet, first: int) -> list[int]:
    return [column for column in range(int(_has_row_numbers(sheet)), sheet.width) if column != first]


def _described_columns(sheet: Sheet, columns: list[int], first: int) -> set[int]:
    """The columns not to learn from."""
    if sheet.options.columns:
        return set(columns) - set(map(sheet.find, sheet.options.columns))
    described = {column for column in columns if names_description(sheet.heading(column))}
    if sheet.options.id_column and first > 0 and not _has_row_numbers(sheet) and not _later_ids(sheet):
        described.add(0)  # the IDs that the chosen column replaces
    axes = {column for column in columns if words(sheet.heading(column)) in _AXES}
    # Coordinates are left alone only in a table that has nothing else to learn from.
    return described | axes if len(axes) > 1 and set(columns) - described - axes else described


def _with_ids(cells: Cells, column: int) -> Cells:
    """A second column of IDs, such as the symbols of probes, is rarely complete."""
    if column > int(_has_row_numbers(cells.sheet)):
        ids, heading = cells.text(column), cells.sheet.heading(column)
        named = ~ids.is_in(["-", "--", "---", "NA", "N/A", "#N/A"]).fill_null(True)
        if not named.any():
            raise InputError(f"'{heading}' holds no IDs. Choose another column.", file=cells.sheet.path)
        cells = cells.where(named, f"Left out {{}} row(s) with no ID under '{heading}'.")
    cells.ids(column)
    return cells


def _checked_for_duplicates(cells: Cells, column: int) -> Cells:
    how = cells.sheet.options.collapse
    if how == "sum" or cells.text(column).n_unique() == len(cells):
        return cells
    distinct = cells.frame.select(pl.struct(pl.all()).is_first_distinct()).to_series()
    cells = cells.where(distinct, "Left out {} row(s) that repeat another exactly.")
    if how == "refuse":
        row_ids(cells, column)
    if not how and len(cells) > _MOST_ROWS_A_NODE * (count := cells.text(column).n_unique()):
        raise InputError(
            f"its {len(cells):,} rows have {count:,} IDs under '{cells.sheet.heading(column)}'. Give each node one "
            "row, choose another ID column (--id-column), or say how to merge the rows (--collapse).",
            file=cells.sheet.path,
        )
    return cells


def _has_row_numbers(sheet: Sheet) -> bool:
    """R and pandas number the rows in an unnamed first column, before the IDs."""
    if not sheet.header or sheet.header[0] or sheet.width < 3:
        return False
    ids = sheet.sample(1)
    has_ids = names_nodes(sheet.header[1]) and not names_labels(sheet.header[1])
    counted = sheet.sample(0) in ([str(start + row) for row in range(len(ids))] for start in (0, 1))
    return counted and (has_ids or all(cell[:1].isalpha() for cell in ids)) and len(set(ids)) == len(ids)


def _numeric_columns(cells: Cells, columns: list[int]) -> tuple[list[int], Floats]:
    """The columns in which numbers are at least as common as text. Text in these is a mistake."""
    if not columns:
        return [], np.empty((len(cells), 0))
    parsed = cells.parse(columns)
    texts = np.count_nonzero(parsed.text, axis=0)
    keep = np.count_nonzero(~np.isnan(parsed.values), axis=0) >= texts
    for position in np.flatnonzero(keep & (texts >= 5)):
        keep[position] = not _are_grades(cells.text(columns[position]), parsed.text[:, position])
    numeric = [column for column, kept in zip(columns, keep, strict=True) if kept]
    if not keep.all():
        parsed = Numbers(parsed.values[:, keep], parsed.text[:, keep], parsed.ambiguous[:, keep])
    cells.require_numbers(numeric, parsed)
    return numeric, parsed.values


def _are_grades(column: pl.Series, is_text: Flags) -> bool:
    """Levels such as 1A, 1B, 2 and 3 are categories, although some are numbers."""
    return column.n_unique() <= _MOST_GRADES and column.filter(is_text).str.contains(r"^\d[A-Za-z]$").all()


def _is_category(text: pl.Series) -> bool:
    """Categories are short and shared between nodes; other text describes each node on its own."""
    present = text.filter(text != "")
    short = len(present) and np.median(present.str.len_chars().to_numpy()) <= _LONGEST_CATEGORY
    return bool(short and text.n_unique() > 1 and present.n_unique() <= 0.7 * len(present))
