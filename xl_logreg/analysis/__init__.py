"""The model, and the functions behind the Python API."""
