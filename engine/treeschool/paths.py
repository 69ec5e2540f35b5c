"""Where the app's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# The folder with app.py, pages/ and datasets/: inside the package in a wheel, the root of a checkout.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parents[1]
