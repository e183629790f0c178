"""Writes a file without losing another."""

import itertools
import tempfile
from pathlib import Path

from xl_logreg.errors import LogRegError


def free_path(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(option for option in itertools.chain([path], numbered) if not option.exists())


def save(path: Path, content: bytes, replace: bool = False) -> None:
    """A file that exists is never left half written, and is replaced only on request."""
    if not (replace and path.exists()):
        try:
            with path.open("xb") as file:
                file.write(content)
        except FileExistsError:
            raise LogRegError(f"{path} exists. Choose another name, or add --force.") from None
        return
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(content)
        draft.replace(path)
