"""Cells, frames and files become a table of typed columns."""
