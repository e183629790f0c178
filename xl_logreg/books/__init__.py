"""The workbooks that we write: the live one, the report and the help."""
