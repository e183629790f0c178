"""Drives LibreOffice for the tests. Runs in a Python that has UNO, and takes calls on stdin."""

import pickle
import sys
import time
import traceback

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException


def properties(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


class Driver:
    def __init__(self, pipe):
        local = uno.getComponentContext()
        resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
        for _ in range(600):
            try:
                self.context = resolver.resolve(
                    f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext"
                )
                break
            except NoConnectException:
                time.sleep(0.1)
        self.desktop = self.create("com.sun.star.frame.Desktop")
        self.documents = []

    def create(self, service):
        return self.context.ServiceManager.createInstanceWithContext(service, self.context)

    @property
    def document(self):
        return self.documents[-1]

    @property
    def sheet(self):
        return self.document.CurrentController.ActiveSheet

    def open(self, url="private:factory/scalc"):
        never_run_macros = properties(MacroExecutionMode=0)
        self.documents.append(self.desktop.loadComponentFromURL(url, "_blank", 0, never_run_macros))

    def switch(self):
        self.documents.reverse()

    def close_all(self):
        for document in list(self.desktop.Components):
            document.close(True)
        self.documents.clear()

    def titles(self):
        return [document.Title for document in self.desktop.Components]

    def activate(self, name):
        self.document.CurrentController.setActiveSheet(self.document.Sheets.getByName(name))

    def _range(self, address):
        """On the active sheet, unless it starts with another's name and a period."""
        name, _, cells = address.rpartition(".")
        return (self.document.Sheets[name] if name else self.sheet).getCellRangeByName(cells)

    def turn_to(self, title):
        self.documents += [found for found in self.desktop.Components if found.Title == title]

    def sort(self, address, column, ascending):
        field = uno.createUnoStruct("com.sun.star.table.TableSortField")
        field.Field, field.IsAscending = column, ascending
        fields = uno.Any("[]com.sun.star.table.TableSortField", (field,))
        self._range(address).sort(properties(SortFields=fields, ContainsHeader=True))

    def delete(self, address):
        """Whole rows or columns, by the command that a user gives."""
        cells = self._range(address)
        self.document.CurrentController.select(cells)
        is_rows = cells.Columns.Count == cells.Spreadsheet.Columns.Count
        self.dispatch(".uno:DeleteRows" if is_rows else ".uno:DeleteColumns")

    def select(self, address):
        self.document.CurrentController.select(self._range(address))

    def _block(self, corner, height, width):
        at, sheet = self._range(corner).RangeAddress, self._range(corner).Spreadsheet
        left, top = at.StartColumn, at.StartRow
        return sheet.getCellRangeByPosition(left, top, left + width - 1, top + height - 1)

    def write(self, corner, rows):
        self._block(corner, len(rows), len(rows[0])).DataArray = rows

    def clear(self, address):
        self._range(address).clearContents(23)

    def enter(self, address, formula):
        self._range(address).setPropertyValue("FormulaLocal", formula)

    def enter_array(self, corner, formula, height, width):
        cells = self._block(corner, height, width)
        self.document.CurrentController.select(cells)
        self.dispatch(".uno:InsertMatrix", Formula=formula)
        return self._cells(cells)

    def settle(self):
        """Lets the on-load job and other queued work run."""
        self.create("com.sun.star.awt.Toolkit").processEventsToIdle()

    def has_notice(self, name="xl_logreg"):
        self.settle()
        return self.document.CurrentController.hasInfobar(name)

    def read(self, address):
        self.settle()
        return self._cells(self._range(address))

    def _cells(self, cells):
        """An error comes back as a tuple that holds its text, to tell it from text."""
        return [
            [(cells.getCellByPosition(j, i).String,) if v is None else v for j, v in enumerate(row)]
            for i, row in enumerate(cells.DataArray)
        ]

    def read_all(self):
        """Every sheet's cells, from A1."""
        sheets = {}
        for sheet in self.document.Sheets:
            cursor = sheet.createCursorByRange(sheet.getCellByPosition(0, 0))
            cursor.gotoEndOfUsedArea(True)
            sheets[sheet.Name] = self._cells(cursor)
        return sheets

    def recalculate(self):
        self.document.calculateAll()

    def dispatch(self, address, **arguments):
        url = uno.createUnoStruct("com.sun.star.util.URL")
        url.Complete = address
        _, url = self.create("com.sun.star.util.URLTransformer").parseStrict(url)
        target = self.document.CurrentController.Frame.queryDispatch(url, "", 0)
        target.dispatch(url, properties(**arguments))

    def button_url(self, label="Redraw chart"):
        self.settle()
        (form,) = self.sheet.DrawPage.Forms
        return next(button.TargetURL for button in form if button.Label == label)

    def pictures(self):
        return [
            (shape.Name, shape.Position.X, shape.Position.Y, hash(shape.Graphic.getDIB().value))
            for shape in self.sheet.DrawPage
            if shape.ShapeType.endswith("GraphicObjectShape")
        ]

    def move_pictures(self, x, y):
        for shape in self.sheet.DrawPage:
            if shape.ShapeType.endswith("GraphicObjectShape"):
                shape.Position = uno.createUnoStruct("com.sun.star.awt.Point", x, y)

    def remove_pictures(self):
        for shape in list(self.sheet.DrawPage):
            if shape.ShapeType.endswith("GraphicObjectShape"):
                self.sheet.DrawPage.remove(shape)

    def corner(self, address):
        return self._range(address).Position.X, self._range(address).Position.Y

    def save_copy(self, url, kind):
        self.document.storeToURL(url, properties(FilterName=kind))

    def is_modified(self):
        return self.document.isModified()

    def wizard_help(self):
        functions = self.create("com.sun.star.sheet.FunctionDescriptions")
        found = ({item.Name: item.Value for item in function} for function in functions)
        return {
            f["Name"]: (f["Description"], {a.Name: a.Description for a in f["Arguments"]})
            for f in found
            if f["Name"].startswith("LOGREG_")
        }

    def quit(self):
        self.close_all()
        self.desktop.terminate()


if __name__ == "__main__":
    driver = Driver(sys.argv[1])
    while sys.stdin.buffer.peek(1):
        name, arguments = pickle.load(sys.stdin.buffer)
        try:
            reply = True, getattr(driver, name)(*arguments)
        except Exception:
            reply = False, traceback.format_exc()
        sys.stdout.buffer.write(pickle.dumps(reply, 4))
        sys.stdout.buffer.flush()
