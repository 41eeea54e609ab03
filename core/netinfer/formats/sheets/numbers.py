"""Cells as numbers, in the ways that people and spreadsheets write them."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from netinfer.arrays import Flags, Floats
from netinfer.formats.sheets.vocabulary import MISSING, TRUTH

_NUMBER = re.compile(r"[-+−]?([.,]?\d[\d.,'’ \xa0\u202f]*(e[-+]?\d+)?%?|inf)", re.IGNORECASE)
_GROUPED = r"^[-+]?[1-9]\d{{0,2}}({0}\d{{3}})+({1}\d*)?$"
_EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"


class Numbers(NamedTuple):
    """``values`` is NaN at gaps and at ``text``. ``ambiguous`` cells, such as 1,234, could be read in two ways."""

    values: Floats
    text: Flags
    ambiguous: Flags


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_gap(cell: str) -> bool:
    return cell.lower() in MISSING


def mostly_numbers(cells: Iterable[str]) -> bool:
    present = [cell for cell in cells if cell.lower() not in MISSING]
    majority = islice(filter(_NUMBER.fullmatch, present), len(present) // 2, None)
    return next(majority, None) is not None


def mostly_values(cells: Iterable[str]) -> bool:
    """Like `mostly_numbers`, with TRUE and FALSE counted as numbers."""
    return mostly_numbers([TRUTH.get(cell.lower(), cell) for cell in cells])


def parse_numbers(cells: pl.DataFrame, *, expect_decimal_comma: bool, decimal: str | None = None) -> Numbers:
    """All cells at once, so that one decimal mark holds for the whole table. ``decimal`` names it, if it is known."""
    written = pl.concat(cells.get_columns(), rechunk=False)
    values = pl.concat(cells.cast(pl.Float64, strict=False).get_columns(), rechunk=False)
    text = ambiguous = np.zeros(len(written), dtype=bool)
    if values.null_count() > written.null_count() or decimal == "comma":
        written, values = written.rechunk(), values.rechunk()
        unread = values.is_null() & written.is_not_null()
        gaps = written.str.to_lowercase().is_in(MISSING).fill_null(True)
        if (unread & ~gaps).any() or decimal == "comma":
            values, ambiguous = _parse_formatted(written, expect_decimal_comma, decimal)
            text = (values.is_null() & ~gaps).to_numpy()
    numbers = values.to_numpy(writable=True)
    numbers[np.isinf(numbers)] = np.nan
    shape = cells.width, cells.height
    return Numbers(numbers.reshape(shape).T, text.reshape(shape).T, ambiguous.reshape(shape).T)


def _parse_formatted(written: pl.Series, expect_decimal_comma: bool, decimal: str | None) -> tuple[pl.Series, Flags]:
    cells = written.fill_null("").str.replace_all("−", "-", literal=True)
    percent = cells.str.ends_with("%").to_numpy()
    cells = cells.str.strip_suffix("%").str.strip_chars_end()
    with_point, with_comma = _with_decimal_mark(cells, ".", ","), _with_decimal_mark(cells, ",", ".")
    only_point = int((with_point.is_not_null() & with_comma.is_null()).sum())
    only_comma = int((with_comma.is_not_null() & with_point.is_null()).sum())
    ambiguous = np.zeros(len(cells), dtype=bool)
    use_comma = decimal == "comma" if decimal else only_comma > only_point
    if not decimal and not only_point and not only_comma:
        commas = (cells.str.contains(_EITHER_WAY) & cells.str.contains(",", literal=True)).to_numpy()
        use_comma = expect_decimal_comma and bool(commas.any())
        if not use_comma:
            ambiguous = commas
    return (with_comma if use_comma else with_point) / pl.Series(np.where(percent, 100.0, 1.0)), ambiguous


def _with_decimal_mark(cells: pl.Series, mark: str, other: str) -> pl.Series:
    grouping = f"[{other}'’ \xa0\u202f]"
    cell = pl.first()
    plain = pl.when(cell.str.contains(_GROUPED.format(grouping, f"[{mark}]"))).then(cell.str.replace_all(grouping, ""))
    plain_or_null = plain.when(~cell.str.contains(other, literal=True)).then(cell)
    number = plain_or_null.str.replace(mark, ".", literal=True).cast(pl.Float64, strict=False)
    return cells.to_frame().select(number).to_series()
