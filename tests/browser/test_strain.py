"""Impatient visitors: quick keys, and clicks, reloads and Ctrl-C while a model is being trained."""

import signal
import sys

import psutil
from playwright.sync_api import expect

from tests.browser.driver import serving

# The real launcher. A forest of 200 trees reports progress until the test lets it go; one of 150 is stuck.
ENDLESS_FORESTS = """
import os, pathlib, time
from treeschool.cli import main
from treeschool.learn import forest

def endless(dataset, settings, *others, fit=forest.fit_forest, **options):
    while settings.n_estimators == 200 and not pathlib.Path("let go").exists():
        options["progress"](0.5)
        time.sleep(0.05)
    if settings.n_estimators == 150:
        pathlib.Path("pid").write_text(str(os.getpid()))
        options["progress"](time.sleep(0.4) or 0.5)
        time.sleep(3600)
    return fit(dataset, settings, *others, **options)

forest.fit_forest = endless
main()
"""


def test_no_quick_press_is_lost(visit):
    tab = visit("id3?table=restaurant")
    for key in ["Right", "Left", "Right", "Right", "Right", "Left", "Right", "Right"]:
        tab.page.keyboard.press(f"Arrow{key}")
    tab.page.get_by_role("button", name="Next").click(click_count=3)
    expect(tab.page.locator("[data-heard]")).to_have_attribute("data-heard", "11", timeout=60_000)
    assert tab.settle().page.url.endswith("step=8")


def test_a_click_a_reload_and_ctrl_c_during_training(new_tab, tmp_path):
    errors = tmp_path / "errors"
    command = [sys.executable, "-c", ENDLESS_FORESTS]
    with errors.open("w") as log, serving(command, cwd=tmp_path, stderr=log) as address:
        tab = new_tab(address)
        start_growing(tab, 200)
        tab.choose("Table", "xor")
        expect(tab.lesson.get_by_label("Vote counts of 100 trees")).to_be_visible()

        start_growing(tab, 200)
        tab.page.reload()
        (tmp_path / "let go").touch()
        expect(tab.settle().lesson.get_by_label("Vote counts of 200 trees")).to_be_visible()

        start_growing(tab, 150)
        server = psutil.Process(int((tmp_path / "pid").read_text()))
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 130
    assert "Traceback" not in errors.read_text()


def start_growing(tab, trees):
    tab.page.goto(f"{tab.address}/forest?trees={trees}")
    tab.page.get_by_text(f"Growing {trees} trees").wait_for(timeout=90_000)
