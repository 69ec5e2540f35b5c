"""The wheel holds everything: its commands and its app run from another folder."""

import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]

# One process does it all, because the imports are most of the cost.
VISIT = """
import sys
from importlib.metadata import Distribution
from pathlib import Path

from streamlit.testing.v1 import AppTest

from treeschool.learn import kernels
from treeschool.paths import APP_ROOT

site = Path(sys.argv[1])
kernels.__path__[:] = [sys.argv[2]]  # numba caches by path, so the wheel's own copies would compile anew
sys.path.insert(0, str(APP_ROOT))  # as `streamlit run` does
Path("entry.py").write_text("from app import main; main()")
home = AppTest.from_file(Path("entry.py").resolve(), default_timeout=180).run()
assert not home.exception, home.exception
print(home.title[0].value, flush=True)
for module in ("treeschool", "app", "pages.shared.frame"):
    assert Path(sys.modules[module].__file__).is_relative_to(site), module

(script,) = Distribution.at(next(site.glob("*.dist-info"))).entry_points
sys.argv = [script.name, "solve", "play-tennis", "--format", "html"]
script.load()()
"""


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in found}


def test_the_wheel_is_complete_and_runs_from_another_folder(tmp_path):
    site = tmp_path / "site"
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        archive.extractall(site)

    app = {f"{part}/{name}" for part in ("pages", "datasets", ".streamlit") for name in files_in(ROOT / part)}
    expected = files_in(ROOT / "engine/treeschool") | {f"_app/{name}" for name in {*app, "app.py"}}
    assert files_in(site / "treeschool") == expected
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["treeschool"]

    visit = subprocess.run(
        [sys.executable, "-c", VISIT, site, ROOT / "engine/treeschool/learn/kernels"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        encoding="utf-8",
    )
    assert visit.returncode == 0, visit.stderr
    assert visit.stdout.startswith("treeschool\n")
    assert "0.247" in visit.stdout  # the gain of Outlook
