import re

import pytest


@pytest.mark.parametrize(
    ("format", "start"), [("html", "<!doctype html>"), ("markdown", "# Worked"), ("latex", "% Compile")]
)
def test_solve_writes_each_format(treeschool, format, start):
    result = treeschool("solve", "play-tennis", "--format", format)
    assert result.out.startswith(start)
    assert "0.247" in result.out


def test_solve_takes_the_format_from_the_file_name(treeschool, tmp_path):
    treeschool("solve", "play-tennis", "--criterion", "gini", "-o", tmp_path / "tennis.tex")
    assert r"G = 1 - (\frac{5}{14})^2 - (\frac{9}{14})^2 = 0.4592" in (tmp_path / "tennis.tex").read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    ("table", "sentence"), [("penguins", "344 rows, and the limit is 50"), ("linnerud", "follows one target")]
)
def test_solve_refuses_what_cannot_be_worked_by_hand(treeschool, table, sentence):
    result = treeschool("solve", table)
    assert (result.status, result.out) == (2, "")
    assert sentence in result.err


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.rglob("*.*")}


@pytest.fixture
def exercises(treeschool):
    return lambda folder, *more: treeschool("exercises", "--topic", "gain", "--count", 2, "-o", folder, *more)


def test_sheets_and_keys_go_to_their_own_folders(exercises, tmp_path):
    assert exercises(tmp_path / "new" / "week", "--seed", 987654).status == 0
    files = contents(tmp_path / "new" / "week")
    assert {name: "987654" in text for name, text in files.items()} == {
        "sheets/gain-001.html": False,
        "sheets/gain-002.html": False,
        "keys/gain-001-key.html": True,
        "keys/gain-002-key.html": True,
    }


def test_without_a_seed_the_set_is_new_and_can_be_made_again(exercises, tmp_path):
    seed = re.search(r"--seed (\d+)", exercises(tmp_path / "first").err)[1]
    exercises(tmp_path / "again", "--seed", seed)
    exercises(tmp_path / "other")
    assert contents(tmp_path / "first") == contents(tmp_path / "again") != contents(tmp_path / "other")


def test_one_existing_file_stops_everything_unless_asked(exercises, tmp_path):
    (tmp_path / "keys").mkdir()
    (tmp_path / "keys/gain-002-key.html").write_text("my notes")
    refused = exercises(tmp_path)
    assert (refused.status, contents(tmp_path)) == (2, {"keys/gain-002-key.html": "my notes"})
    assert "--overwrite" in refused.err
    assert exercises(tmp_path, "--overwrite").status == 0
    assert "Key: Information gain" in contents(tmp_path)["keys/gain-002-key.html"]


def test_a_file_in_place_of_the_folder_is_one_sentence(exercises, tmp_path):
    (tmp_path / "notes.txt").write_text("kept")
    result = exercises(tmp_path / "notes.txt")
    assert (result.status, contents(tmp_path)) == (2, {"notes.txt": "kept"})
    assert result.err.startswith("Cannot make the folder")


def test_together_gives_two_files_and_a_list_of_answers(exercises, tmp_path):
    exercises(tmp_path, "--together", "--format", "markdown")
    files = contents(tmp_path)
    assert sorted(files) == ["keys/gain-all-key.md", "sheets/gain-all.md"]
    assert files["sheets/gain-all.md"].count("Name:") == 2
    keys = files["keys/gain-all-key.md"]
    assert (
        re.findall(r"^\| \d \| (0\..*)", keys, re.MULTILINE) == re.findall(r"\| Answer \| (.*)", keys) != []
    )
