"""A real Ctrl-C, sent to a real process in the middle of a fit."""

import signal
import subprocess
import sys

# The real command, which says when its first trees are grown and then goes on growing them for ever.
ENDLESS_FIT = """
from treeschool.cli import main
from treeschool.learn import forest

def endless(*arguments, fit=forest.fit_forest, **options):
    fit(*arguments, **options)
    print("fitting", flush=True)
    while True:
        fit(*arguments, **options)

forest.fit_forest = endless
main()
"""


def test_ctrl_c_ends_a_command_quietly_and_keeps_the_old_result(tmp_path):
    result = tmp_path / "out.txt"
    result.write_text("old")
    command = [sys.executable, "-c", ENDLESS_FIT, "forest", "wine", "-o", result]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as fit:
        try:
            assert fit.stdout.readline() == "fitting\n"
            fit.send_signal(signal.SIGINT)
            assert fit.communicate(timeout=60) == ("", "")
        finally:
            fit.kill()
    assert fit.returncode == 130
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.txt", "old")]
