"""Label files: CSV with the columns file, x and y, as typed or as a spreadsheet saves it."""

import csv
import io
import math
from pathlib import Path
from typing import NamedTuple

from gazeinput.config import read_text
from gazeinput.errors import GazeInputError
from gazeinput.events import Point

COLUMNS = ("file", "x", "y")
MAX_ROWS = 10_000
REACH = (-1.0, 2.0)  # a target may lie beside the screen; numbers beyond this are pixels or percent


class Label(NamedTuple):
    path: Path
    target: Point | None  # None for the lens


def read_labels(path: Path) -> list[Label]:
    """Raises GazeInputError with the line and the value at fault."""
    text = read_text(path)
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise GazeInputError(f"{path}, line {reader.line_num}: {error}") from None
        for index, (_, row) in enumerate(rows):
            header = [cell.lower() for cell in row]
            if set(COLUMNS) <= set(header):
                return _labels(path, header, rows[index + 1 :])
    raise GazeInputError(f"{path}: no header row with the columns file, x and y")


def _labels(path: Path, header: list[str], rows: list[tuple[int, list[str]]]) -> list[Label]:
    if any(header.count(column) > 1 for column in COLUMNS):
        raise GazeInputError(f"{path}: the header has one of file, x and y twice")
    labels = []
    for line, row in rows:
        if not any(row) or [cell.lower() for cell in row] == header:
            continue
        where = f"{path}, line {line}"
        cells = dict(zip(header, row, strict=False))
        if any(row[len(header) :]):
            raise GazeInputError(f"{where}: more cells than columns; a decimal comma needs quotes, or write 0.5")
        file, x, y = (cells.get(column, "") for column in COLUMNS)
        if not file:
            raise GazeInputError(f"{where}: no file is named")
        target = Point(_fraction(x, where), _fraction(y, where)) if x or y else None
        labels.append(Label(path.parent / file.replace("\\", "/"), target))
    if not 0 < len(labels) <= MAX_ROWS:
        raise GazeInputError(f"{path}: has {len(labels)} rows of labels; 1 to {MAX_ROWS} are allowed")
    return labels


def _fraction(cell: str, where: str) -> float:
    try:
        number = float(cell.removesuffix("%").replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        number = math.nan
    number /= 100 if cell.endswith("%") else 1
    if not REACH[0] <= number <= REACH[1]:
        raise GazeInputError(f"{where}: {cell!r} is not a fraction of the screen, such as 0.5")
    return number
