"""The manual's examples run, its links lead somewhere, and its command reference is complete."""

import re
import shlex
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import typer
from markdown_it import MarkdownIt

from treeschool import cli, load_dataset

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", "CHANGELOG.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]
APP = typer.main.get_command(cli.app)


def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text("utf-8"))


def fences(page, *languages):
    return [token for token in tokens(page) if token.type == "fence" and token.info in languages]


def commands(page):
    lines = [line for fence in fences(page, "sh") for line in fence.content.splitlines()]
    lines = [line.removeprefix("uv run ") for line in lines]
    return [(page, shlex.split(line, comments=True)[1:]) for line in lines if re.match(r"treeschool\b", line)]


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    html = " ".join(token.content for token in [*tokens(page), *inline] if token.type.startswith("html"))
    written = [token.attrs.get("href") or token.attrs.get("src") for token in inline]
    return [urlsplit(link) for link in [*written, *re.findall(r'src="(.*?)"', html)] if link]


def anchors(page):
    parsed = tokens(page)
    titles = [parsed[at + 1].content for at, token in enumerate(parsed) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.fixture(scope="module")
def readers_files(tmp_path_factory):
    """The files that the examples take a reader to have."""
    folder = tmp_path_factory.mktemp("files")
    days = load_dataset("play-tennis").frame
    days.rename(columns={"Play": "Bought"}).to_csv(folder / "my-table.csv", index=False)
    days.rename(columns={"Play": "Churn"}).to_excel(folder / "customers.xlsx", index=False)
    days.drop(columns="Play").to_csv(folder / "leads.csv", index=False)
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if fences(page, "python")])
def test_a_pages_python_runs_from_top_to_bottom_and_prints_what_it_shows(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names, code_ends = {}, None
    for fence in fences(page, "python", "text"):
        if fence.info == "python":
            capsys.readouterr()
            # Blank lines make a traceback give the page's own line numbers.
            exec(compile("\n" * (fence.map[0] + 1) + fence.content, ROOT / page, "exec"), names)
            code_ends = fence.map[1]
        elif fence.map[0] - 1 == code_ends:
            assert capsys.readouterr().out.strip() == fence.content.strip()


@pytest.mark.parametrize(
    ("page", "arguments"),
    [command for page in PAGES for command in commands(page)],
    ids=lambda value: value if isinstance(value, str) else " ".join(value),
)
def test_a_command_runs_as_written(page, arguments, readers_files, tmp_path, monkeypatch, capsys):
    if not arguments or arguments[0] not in APP.commands:
        APP.make_context("treeschool", [*arguments])  # it would start a server, so it is only parsed
        return
    monkeypatch.chdir(shutil.copytree(readers_files, tmp_path / "here"))
    status = cli.run(arguments)
    printed = capsys.readouterr()
    assert status == 0, printed.err
    assert Path(arguments[arguments.index("-o") + 1]).exists() if "-o" in arguments else printed.out


@pytest.mark.parametrize("page", [page for page in PAGES if links(page)])
def test_relative_links_lead_to_a_file_and_a_heading(page):
    for link in links(page):
        if not link.scheme:
            target = (ROOT / page).parent / link.path if link.path else ROOT / page
            assert target.exists(), link.geturl()
            assert not link.fragment or link.fragment in anchors(target), link.geturl()


def test_the_readme_lists_every_page():
    assert set(PAGES) - {link.path for link in links("README.md")} == {"README.md"}


@pytest.mark.parametrize("name", ["treeschool", *APP.commands])
def test_the_reference_has_a_commands_options_and_no_others(name):
    sections = (ROOT / "docs/cli.md").read_text("utf-8").split("\n## ")
    heading = f"`treeschool {name}" if name in APP.commands else "`treeschool`"
    text = next(section for section in sections if section.startswith(heading))
    if "FILE" in text.splitlines()[0]:
        text += next(section for section in sections if section.startswith("Shared options"))
    options = {
        flag for option in APP.commands.get(name, APP).params for flag in option.opts if flag[0] == "-"
    }
    assert set(re.findall(r"`(--?[a-z][a-z-]*)", text)) == options
