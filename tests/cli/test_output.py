import errno
from pathlib import Path

import pytest

from treeschool.cli.output import write
from treeschool.errors import TreeschoolError


def test_a_full_disk_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def half_written(path, content):
        path.write_text(content[:2].decode())
        raise OSError(errno.ENOSPC, "No space left on device")

    result = tmp_path / "tree.txt"
    result.write_text("old")
    monkeypatch.setattr(Path, "write_bytes", half_written)
    with pytest.raises(TreeschoolError, match="No space left"):
        write("new result", result)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("tree.txt", "old")]


def test_a_private_file_stays_private(tmp_path):
    result = tmp_path / "tree.txt"
    result.touch(0o600)
    write("new", result)
    assert (result.read_text(), result.stat().st_mode & 0o777) == ("new\n", 0o600)


def test_the_result_never_replaces_the_table(treeschool, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("a,b\nx,p\ny,q\n")
    assert treeschool("tree", table, "-o", table).status == 2
    assert table.read_text() == "a,b\nx,p\ny,q\n"
