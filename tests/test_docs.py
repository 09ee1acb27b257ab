"""The manual's examples run, its links lead somewhere, and its figures are filled in."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import spacy_pathcoref
from spacy_pathcoref.cli import build_parser, main
from spacy_pathcoref.evaluation.figures import publish

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(language):
    lines = (
        line for page in PAGES for block in blocks(page, language) for line in block.splitlines()
    )
    found = (re.search(r"(?:^|\$ |\| )pathcoref ([^>|]*)", line) for line in lines)
    return [match[1] for match in found if match]


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_examples(page, nlp):
    source = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(source, {"nlp": nlp}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("command", commands("console"))
def test_commands_run(command, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    assert main(shlex.split(command)) == 0
    assert capsys.readouterr().out


@pytest.mark.parametrize("command", commands("sh"))
def test_commands_on_users_files_have_valid_arguments(command):
    assert build_parser().parse_args(shlex.split(command, comments=True)).run


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_figures(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "code", page.read_text("utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{file}#{anchor}"
    assert "-->\n<!-- end -->" not in prose


def test_the_api_page_names_every_export():
    page = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in spacy_pathcoref.__all__ if f"`{name}" not in page] == []


def test_publishing_a_figure_changes_only_its_own_block(tmp_path):
    page = tmp_path / "docs/page.md"
    page.parent.mkdir()
    rest = "\nProse.\n<!-- other -->\n<!-- end -->\n"
    page.write_text("<!-- speed -->\n<!-- end -->" + rest)
    for figure in ("old", "new"):
        publish([("speed", figure)], page.parent)
    assert page.read_text() == "<!-- speed -->\n\nnew\n\n<!-- end -->" + rest
