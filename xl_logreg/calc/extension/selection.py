"""In the .oxt this file is replaced by a copy of the one that it imports."""

from xl_logreg.sheet.selection import BUTTON_MACRO, PICTURE, SelectionError, calls, gather

__all__ = ["BUTTON_MACRO", "PICTURE", "SelectionError", "calls", "gather"]
