"""What every spreadsheet host shares: the catalogue, calls from cells, and native formulas."""
