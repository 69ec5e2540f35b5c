"""Results go to standard output or a file; notes and progress go to standard error."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from treeschool.draw import escape
from treeschool.errors import TreeschoolError


def note(message: object) -> None:
    print(escape.line(message), file=sys.stderr)


def as_json(record: object) -> str:
    return json.dumps(record, ensure_ascii=False, indent=2)


def write(result: str | bytes, path: Path | None) -> None:
    """Write the whole result or, on any failure, leave an existing file as it was."""
    if path is None and isinstance(result, bytes) and sys.stdout.isatty():
        raise TreeschoolError("This format cannot be shown in a terminal; name a file with -o.")
    content = result if isinstance(result, bytes) else (result.removesuffix("\n") + "\n").encode()
    try:
        if path is None:
            sys.stdout.buffer.write(content)
            sys.stdout.buffer.flush()
        elif path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            path.write_bytes(content)
        else:
            _replace(path.resolve(), content)
    except BrokenPipeError:
        raise  # the reader has seen enough, as `head` does; Typer ends quietly
    except OSError as error:
        raise TreeschoolError(f"Cannot write {path or 'the result'}: {error.strerror}.") from error


def check_output(path: Path | None, *inputs: str | Path) -> None:
    """Refuse, before any long work, an output that has no folder or would replace an input."""
    if path is None:
        return
    if not path.parent.is_dir():
        raise TreeschoolError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.is_file() and any(Path(name).is_file() and path.samefile(name) for name in inputs):
        raise TreeschoolError(f"{path} is an input; choose another name for the result.")


@contextmanager
def progress(doing: str) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal, and nothing in a pipe. Call what it gives with the share done, from 0 to 1."""
    if not sys.stderr.isatty():
        yield lambda _share: None
        return
    from rich.console import Console
    from rich.markup import escape as literal
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(literal(doing), total=None)
        yield lambda share: bar.update(task, completed=share, total=1)


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".treeschool-{os.getpid()}.part")
    try:
        draft.touch()
        if path.exists():
            path.open("ab").close()  # a read-only file must refuse this result, though its folder would not
            draft.chmod(path.stat().st_mode)
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
