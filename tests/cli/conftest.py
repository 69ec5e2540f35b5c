from types import SimpleNamespace

import pytest

from treeschool.cli import run


@pytest.fixture
def treeschool(capsysbinary):
    """Run a command in this process: `treeschool("tree", path)` has `.status`, `.out`, `.raw` and `.err`."""

    def command(*arguments):
        status = run([str(argument) for argument in arguments])
        out, err = capsysbinary.readouterr()
        return SimpleNamespace(status=status, raw=out, out=out.decode(errors="replace"), err=err.decode())

    return command
