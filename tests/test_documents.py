"""Markdown, HTML and plain text are resolved without damage. `[[a|b]]` marks an expected edit."""

import re
import time
from pathlib import Path

import pytest
from pipeline_helpers import WAYS_OF_STORING, records
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_pathcoref import PathcorefError, render, resolve_long_text, resolve_texts
from spacy_pathcoref.cli import main

EDIT = re.compile(r"\[\[([^][|]+)\|(.*?)\]\]")
TOOL = "The tool is new."
RUNS = "[[It|The tool]] runs daily."


def resolve(nlp, text, format):
    (doc,) = [nlp(text)] if format is None else resolve_texts(nlp, [text], format=format)
    assert doc.text == text
    return doc


def check(nlp, marked, format, **options):
    """With no floor on confidence, so that only the layout can keep a pronoun."""
    doc = resolve(nlp, EDIT.sub(r"\1", marked), format)
    assert doc._.coref.resolved_text(min_confidence=0, **options) == EDIT.sub(r"\2", marked)
    return doc


MARKDOWN_WITHOUT_PROSE = {
    "fence": "```python\nit = iter(rows)\n\nprint(it)\n```",
    "tildes": "~~~ it\nuse it\n```\nit\n~~~",
    "fence in a list": "- ```\n  use it\n  ```",
    "fence in a quotation": "> ```\n> use it\n> ```",
    "indented code": "    for it in items:\n\tprint(it)",
    "code span": "``use ` it``",
    "comment": "<!-- drop it\n\nand it -->",
    "script": "<script>\n\nlet it = 1;\n\n</script>",
    "pre": "<pre>\nuse it\n</pre>",
    "attribute": '<div title="use it">\n</div>',
    "definition": '[ref]: /use/it "Use it"',
    "image": '![use it](it.png "Use it")',
    "autolink": "<https://example.org/it>",
    "rule": "***",
}


@pytest.mark.parametrize("part", MARKDOWN_WITHOUT_PROSE.values(), ids=MARKDOWN_WITHOUT_PROSE)
def test_markdown_that_is_no_prose_holds_no_anaphor(nlp, part):
    doc = check(nlp, f"{TOOL} {RUNS}\n\n{part}\n", "markdown")
    assert [pronoun.token.text for pronoun in doc._.coref.pronouns] == ["It"]


MARKDOWN = {
    "heading": f"## The tool ##\n\n{RUNS}",
    "numbered heading": f"## 3. The tool\n\n{RUNS}",
    "underlined heading": f"The tool\n===\n{RUNS}",
    "heading that links point to": f"{TOOL}\n\n## How it works",
    "list": f"1. {TOOL}\n   - {RUNS}\n\n     {RUNS}",
    "task": f"- [x] {TOOL}\n- [ ] {RUNS}",
    "quotation": f"> The\n> tool is new.\n{RUNS}",
    "table": f"| Part | Note |\n|:--|--:|\n| {TOOL} | [[It|The tool]] reads a \\| b. |",
    "yaml": f"---\ntitle: Use it\n---\n{TOOL} {RUNS}",
    "toml": f'+++\ntitle = "Use it"\n+++\n{TOOL} {RUNS}',
    "rule before prose": f"---\n\n{TOOL} {RUNS}\n\n---\n",
    "hard break": f"{TOOL}  \n{RUNS}\\\n{RUNS}",
    "emphasis": "The **retry _policy_** is new. [[It|The retry policy]] runs daily.",
    "edit in emphasis": f"{TOOL} **{RUNS}**",
    "link": "[The guide](/it 'It') is new. [[It|The guide]] lists tools.",
    "reference": "[The guide][it] is new. [[It|The guide]] lists tools.\n\n[it]: /it",
    "text of a link": f'{TOOL} [Get it](/a), [use it] or <a href="/b">buy it</a>.\n\n[use it]: /c',
    "bare address": f"{TOOL} {RUNS} See https://example.org/?a=it or it@example.org.",
    "code as referent": "`a_b.run()` is a function. [[It|`a_b.run()`]] runs daily.",
    "code is singular": "`post_saves` is new. [[It's|`post_saves` is]] sent daily.",
    "code in a phrase": "The `` a`B `` tool is new. [[It|The `` a`B `` tool]] runs daily.",
    "escapes": "The 5\\* hotel is new. [[It|The 5\\* hotel]] has a pool.",
    "entity": "The caf&eacute; is new. [[It|The caf&eacute;]] sells tea.",
    "block of HTML": f'{TOOL}\n\n<p align="center">{RUNS}</p>',
    "inline HTML": f"The <b>tool</b> is new. {RUNS} Press <kbd>it</kbd>.",
    "struck words": "The ~~old~~ tool is new. It runs daily.",
    "templates and maths": f"{TOOL} {RUNS} {{{{ it }}}} {{% if it %}} $$ 2 it $$",
}


@pytest.mark.parametrize("marked", MARKDOWN.values(), ids=MARKDOWN)
def test_markdown(nlp, marked):
    check(nlp, marked, "markdown")


HTML = {
    "page": "<!DOCTYPE html><html><head><title>Use it</title><style>.it {}</style></head>"
    f"<body><p>{TOOL}</p><p>{RUNS}</p><script>if (a<b) it()</script></body></html>",
    "unclosed and in capitals": f"<UL><LI>{TOOL}<LI>{RUNS}</UL><P>{RUNS}<BR>{RUNS}",
    "stray end tags": f"</b><p>{TOOL}</i></div> {RUNS}",
    "attributes": f"<p title='a > it' class=it>{TOOL} <img alt=\"use it\"> {RUNS}",
    "bare signs": f"<p>{TOOL} {RUNS} So 1 < 2 & 3 > 2.",
    "no prose": f"<p>{TOOL} {RUNS}</p><!-- it --><pre>use <b>it</b></pre><?php it ?>"
    "<textarea>use it</textarea><![if it]><svg><text>use it</text></svg><nav>Use it</nav>",
    "unfinished tag": f'<p>{TOOL} {RUNS}</p><a title="use it',
    "heading": f"<h2>The tool<a class=headerlink href=#a>¶</a></h2>{RUNS}",
    "cells": f"<table><tr><td>The tool<td>{RUNS}</table>",
    "tags in a phrase": "<p>The <b>retry <i>policy</i></b> is new. [[It|The retry policy]] runs.",
    "text of a link": f'<p>{TOOL} <a href="/it">Get it</a>. {RUNS}',
    "ampersand": "<p>Marsh &amp; Sons sells boats. [[It|Marsh &amp; Sons]] opened in May.",
    "references": f"<p>{TOOL} [[It&rsquo;s|The tool is]]&nbsp;fast.",
    "code, without its id": '<p>The <code id="a">a&lt;b</code> tool is new. '
    "[[It|The <code>a&lt;b</code> tool]] runs daily.",
    "not to translate": f'<p>{TOOL} {RUNS} Type <span translate="no">it</span>.',
    "power": "<p>The 10<sup>3</sup> limit is new. It hurts.",
    "footnote": f'<p>The tool<sup class="reference">[1]</sup> is new. {RUNS}',
}


@pytest.mark.parametrize("marked", HTML.values(), ids=HTML)
def test_html(nlp, marked):
    check(nlp, marked, "html")


TEXT = {
    "broken word": "The govern-\nment is new. [[It|The government]] is weak.",
    "broken compound": "The well-\nknown author came. [[He|The well-known author]] spoke.",
    "spelt elsewhere": "Re-entry. The re-\nentry plan is new. [[It|The re-entry plan]] is long.",
    "dash": 'Anna smiled.--"Good," [[she|Anna]] said.',
    "dash in a phrase": "It was late--the captain came. [[He|The captain]] sat.",
    "clause number": "4.2 Supplier shall pay [[its|Supplier's]] debts.",
    "number under a heading": "Terms\n4.2 Supplier shall pay [[its|Supplier's]] debts.",
    "number after a stop": "Fees are due. 4.3 Buyer shall pay [[its|Buyer's]] debts.",
    "letter": "(b) Landlord shall keep [[its|Landlord's]] promises.",
}


@pytest.mark.parametrize("marked", TEXT.values(), ids=TEXT)
def test_text(nlp, marked):
    check(nlp, marked, "text")


@pytest.mark.parametrize("format", [None, "text"])
@pytest.mark.parametrize(
    "part",
    [
        "\n```\nuse it\n\nand it\n```",
        "\n~~~\nuse it\n~~~",
        "\n```\nnever close it",
        "Type `use it` now.",
        '<img alt="use it here">',
        "<code>use it</code> <!-- drop it -->",
        "See https://example.org/?q=a,it now.",
        "\n>>> print( it )",
        "Set it = 3.",
    ],
)
def test_without_a_format_code_and_tags_stay(nlp, part, format):
    check(nlp, f"{TOOL} {RUNS} {part}", format)


@pytest.mark.parametrize(
    "phrase", ["The **retry policy**", "The <b>retry</b> policy", "The [policy](/a)", "The `a b`"]
)
def test_without_a_format_no_half_of_any_markup_is_copied(nlp, phrase):
    resolved = nlp(f"{phrase} is new. It runs daily.")._.coref.resolved_text(min_confidence=0)
    assert resolved.partition("new. ")[2] in ("It runs daily.", f"{phrase} runs daily.")


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize(
    ("format", "marked"),
    [
        ("markdown", f"---\na: use it\n---\n> The\n> tool is new.\n\n```\nuse it\n```\n{RUNS}\n"),
        ("html", f"<p>The\ntool is new.</p>\n<pre>\nuse it\n</pre>\n<p>{RUNS}</p>\n"),
        ("text", TEXT["broken word"]),
    ],
)
def test_other_line_ends_and_a_byte_order_mark(nlp, format, marked, line_end):
    check(nlp, "\ufeff" + marked.replace("\n", line_end), format)


@pytest.mark.parametrize(
    ("format", "marked"),
    [
        ("markdown", f"{TOOL} {RUNS}\n\n> It is good."),
        ("html", f"<p>{TOOL} <q>It is good.</q><blockquote><p>It is good.</blockquote>{RUNS}"),
    ],
)
def test_markup_shows_quotations(nlp, format, marked):
    doc = check(nlp, marked, format, quotes=False)
    assert "It is good" not in doc._.coref.resolved_text(min_confidence=0)


SOURCE = "# Notes\n\nThe **`sync` tool** is new.\n\n```\nuse it\n```\n\nIt runs daily.\n"
RESOLVED = SOURCE.replace("It runs", "The `sync` tool runs")


def test_offsets_point_into_the_source(nlp):
    doc = resolve(nlp, SOURCE, "markdown")
    (pronoun,), (edit,) = doc._.coref.pronouns, doc._.coref.replacements(min_confidence=0)
    assert pronoun.token.idx == edit.start_char == SOURCE.index("It runs")
    assert pronoun.referent.start_char == SOURCE.index("The")
    assert "sync" in pronoun.explain() and "Kit" not in pronoun.explain() + render(doc)


@pytest.mark.parametrize("store", WAYS_OF_STORING.values(), ids=WAYS_OF_STORING)
def test_the_layout_is_stored_with_the_doc(nlp, store):
    doc = resolve(nlp, SOURCE, "markdown")
    stored = store(doc)
    assert stored._.coref.resolved_text(min_confidence=0) == RESOLVED
    assert records(stored) == records(doc) == records(nlp.get_pipe("pronoun_resolver")(stored))


def test_a_doc_of_format_version_2_opens_whole():
    path = Path(__file__).with_name("fixtures") / "doc-v2/doc.spacy"
    (doc,) = DocBin(store_user_data=True).from_disk(path).get_docs(Vocab())
    assert doc._.coref.resolved_text() == RESOLVED


def test_a_slice_is_never_damaged(nlp):
    doc = resolve(nlp, "The 5\\* hotel is new. It has `it`.\n\n```\nuse it\n```\n", "markdown")
    for start in range(len(doc)):
        part = doc[start:].as_doc(copy_user_data=True)
        resolved = part._.coref.resolved_text(min_confidence=0)
        assert resolved in (part.text, part.text.replace("It has", "The 5\\* hotel has"))


def test_a_long_document_is_resolved_across_its_pieces(nlp, monkeypatch):
    monkeypatch.setattr(nlp, "max_length", 200)
    section = f"## Part\n\n{f'{TOOL} {RUNS} ' * 10}\n\n```\n{'use it ' * 100}\n```\n\n"
    check(nlp, section * 8, "markdown")


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_texts_come_in_order_even_without_prose(nlp, format):
    texts = ["", " \n", "<!-- it -->", "```", TOOL, "\0"]
    docs = list(resolve_texts(nlp, iter(texts), format=format))
    assert [doc._.coref.resolved_text() for doc in docs] == texts


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
@pytest.mark.parametrize("unit", ["<a ", "[ ", "` ``", "<!-- ", "<b>"])
def test_unclosed_markup_is_read_quickly(nlp, format, unit):
    started = time.process_time()
    resolve(nlp, f"{TOOL} It runs. {unit * 500}", format)._.coref.resolved_text()
    assert time.process_time() - started < 5


def test_a_long_text_is_read_as_text(nlp):
    text = EDIT.sub(r"\1", TEXT["broken word"])
    assert records(resolve_long_text(nlp, text)) == records(resolve(nlp, text, "text"))


@pytest.mark.parametrize(
    ("texts", "format", "message"),
    [([TOOL], "md", "text, markdown, html"), (TOOL, "text", "Pass a list"), ([b""], "html", "str")],
)
def test_bad_arguments(nlp, texts, format, message):
    with pytest.raises(PathcorefError, match=message):
        list(resolve_texts(nlp, texts, format=format))


def test_the_command_chooses_the_format_by_ending(tmp_path, capsys):
    marked = f"{TOOL} {RUNS}\n\n    print( it )\n"
    (tmp_path / "notes.MD").write_text(EDIT.sub(r"\1", marked))
    assert main(["resolve", str(tmp_path / "notes.MD")]) == 0
    assert capsys.readouterr().out == EDIT.sub(r"\2", marked)
