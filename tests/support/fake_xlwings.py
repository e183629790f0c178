"""A stand-in for a live Excel, over an openpyxl workbook, held to xlwings' real interface."""

import inspect
from pathlib import Path
from types import SimpleNamespace

import xlwings as xw
from openpyxl.utils import range_boundaries


class Like:
    """Has only members that the real class has, and takes only calls that the real one would."""

    def __init_subclass__(cls, real):
        cls._real = real

    def __getattribute__(self, name):
        value = super().__getattribute__(name)
        if name.startswith("_"):
            return value
        real = getattr(self._real, name)
        assert inspect.isfunction(real) == inspect.ismethod(value), name
        if not inspect.isfunction(real):
            return value

        def checked(*arguments, **keywords):
            inspect.signature(real).bind(self, *arguments, **keywords)
            return value(*arguments, **keywords)

        return checked


class Range(Like, real=xw.Range):
    def __init__(self, sheet, left, top, right, bottom):
        self._box = left, top or 1, right, bottom or 1_048_576
        self.sheet, self.row, self.shape = (
            sheet,
            self._box[1],
            (self._box[3] - self._box[1] + 1, right - left + 1),
        )
        self.left, self.top, self.width = 48 * (left - 1), 15 * (self.row - 1), 48 * self.shape[1]

    def __getitem__(self, at):
        left, top = self._box[0] + at[1], self._box[1] + at[0]
        return Range(self.sheet, left, top, left, top)

    def resize(self, row_size):
        return Range(self.sheet, *self._box[:3], self.row + row_size - 1)

    def options(self, **options):
        assert options == {"ndim": 2, "err_to_str": True}
        return self

    @property
    def value(self):
        left, top, right, bottom = self._box
        assert bottom < 100_000, "a whole column was read"
        rows = self.sheet._cells.iter_rows(top, bottom, left, right, values_only=True)
        return [[float(v) if type(v) is int else v for v in row] for row in rows]

    @property
    def formula(self):
        return str(self.value[0][0] or "")

    @property
    def last_cell(self):
        return self[self.shape[0] - 1, self.shape[1] - 1]

    @property
    def current_region(self):
        left, top, right, bottom = self._box
        while True:
            near = self.sheet._cells.iter_rows(
                max(top - 1, 1), bottom + 1, max(left - 1, 1), right + 1
            )
            columns, rows = zip(
                (left, top),
                (right, bottom),
                *((c.column, c.row) for row in near for c in row if c.value is not None),
                strict=True,
            )
            if (box := (min(columns), min(rows), max(columns), max(rows))) == (
                left,
                top,
                right,
                bottom,
            ):
                return Range(self.sheet, *box)
            left, top, right, bottom = box


class Pictures(Like, real=xw.main.Pictures):
    def __init__(self):
        self._placed = {}

    def add(self, image, name, update, **box):
        assert update or name not in self._placed
        box = self._placed[name][1] if name in self._placed else box  # as Picture.update does
        self._placed[name] = Path(image).read_bytes(), box


class Names(dict):
    def __iter__(self):
        return iter(self.values())


def names(defined, prefix, sheet):
    return Names(
        {
            name: SimpleNamespace(
                name=prefix + name,
                refers_to_range=None
                if "(" in entry.value
                else Range(sheet, *range_boundaries(entry.value.split("!")[1])),
            )
            for name, entry in defined.items()
        }
    )


class Sheet(Like, real=xw.Sheet):
    def __init__(self, book, cells):
        self.book, self._cells, self.pictures = book, cells, Pictures()
        self.names = names(cells.defined_names, f"{cells.title}!", self)

    @property
    def used_range(self):
        return self.range(self._cells.dimensions)

    def range(self, cell1):
        return (
            self.names[cell1].refers_to_range
            if cell1 in self.names
            else Range(self, *range_boundaries(cell1))
        )


class Sheets(Like, real=xw.main.Sheets):
    def __init__(self, book, source):
        self._by_name = {cells.title: Sheet(book, cells) for cells in source}
        self.active = self._by_name[source.active.title]

    def __getitem__(self, name):
        return self._by_name[name]


class Books(Like, real=xw.main.Books):
    def __init__(self, active):
        self.active, self._opened = active, []

    def open(self, fullname):
        self._opened.append(Path(fullname))


class App(Like, real=xw.App):
    def __init__(self, book):
        self.books, self.selection, self._alerts = Books(book), None, []

    def alert(self, prompt, title, mode):
        self._alerts.append(prompt)


class Book(Like, real=xw.Book):
    def __init__(self, source, fullname="Book1"):
        self.fullname, self.sheets, self.app = fullname, Sheets(self, source), App(self)
        self.names = names(source.defined_names, "", self.sheets.active)
