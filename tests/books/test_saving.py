import errno
import os
from pathlib import Path
from unittest.mock import Mock

import pytest

from xl_logreg import LogRegError
from xl_logreg.books.saving import save

on_posix = pytest.mark.skipif(os.name == "nt", reason="modes and links are POSIX's")


@pytest.mark.parametrize("has_links", [True, False])
def test_a_file_is_replaced_only_on_request(tmp_path, monkeypatch, has_links):
    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", Mock(side_effect=PermissionError))
    save(path := tmp_path / "a.xlsx", b"first")
    with pytest.raises(LogRegError, match="exists"):
        save(path, b"second")
    assert path.read_bytes() == b"first"
    save(path, b"third", replace=True)
    assert [(own.name, own.read_bytes()) for own in tmp_path.iterdir()] == [("a.xlsx", b"third")]


@pytest.mark.parametrize("before", [None, b"mine"])
@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space"), KeyboardInterrupt()])
def test_a_failed_write_leaves_things_as_they_were(tmp_path, monkeypatch, before, fault):
    path = tmp_path / "a.xlsx"
    if before:
        path.write_bytes(before)
    monkeypatch.setattr(os, "fsync", Mock(side_effect=fault))
    with pytest.raises(type(fault)) as caught:
        save(path, b"new", replace=bool(before))
    assert getattr(caught.value, "filename", str(path)) == str(path)
    assert [own.read_bytes() for own in tmp_path.iterdir()] == ([before] if before else [])


@on_posix
def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    (path := tmp_path / "a.xlsx").touch(0o600)
    (link := tmp_path / "link.xlsx").symlink_to(path)
    save(link, b"new", replace=True)
    assert (path.stat().st_mode & 0o777, path.read_bytes(), link.is_symlink()) == (
        0o600,
        b"new",
        True,
    )
