"""LibreOffice Calc: the extension, the worker behind it, and installing them."""
