"""Excel: its VBA, the .xlsm and .xlam packages, installing, and reading a live sheet."""
