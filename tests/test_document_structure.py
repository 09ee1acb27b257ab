"""Generated documents keep their code, links, tags and blocks, as another parser reads them."""

import random

import pytest

from experiments.structure import first_damage
from spacy_pathcoref import resolve_texts

N_DOCUMENTS = 30
SENTENCES = (
    "The {} tool is new.",
    "{} is a tool.",
    "It runs daily.",
    "It's fast, and its log is {}.",
    "Nora Quill wrote it in {}.",
    "She likes the {} files, and keeps them.",
    "They replace the old ones.",
)
SIGNS = ("5* a_b", "R&amp;D", "a &lt; b", "1.", "#1", "a|b", "[x", "x]", "\\", "`", "café", "<")
INLINE = {
    "markdown": (
        *("**big**", "_old_", "~~bad~~", "`it`", "`` a`it ``", "`a|it`", "\\*it\\*", "<b>it</b>"),
        *('[use it](/it "it")', "[it]", "[a][it]", "![it](it.png)", "<http://a.org/it>"),
        *("<code>it</code>", "<!-- it -->", "two\nlines", "`two\nlines`", *SIGNS),
    ),
    "html": (
        *("<b>big</b>", "<I>old", "<code id=a>it</code>", "<tt>a&lt;it</tt>", "<br>", "</b>"),
        *("<a href='/it' title=\"it > 1\">use it</a>", "<img alt=it>", "<!-- it -->", *SIGNS),
    ),
}
BLOCKS = {
    "markdown": (
        *(
            "{}",
            "{}",
            "# {}",
            "{}\n---",
            "- {}\n- {}",
            "1. {}\n\n   {}",
            "> {}",
            "> - {}",
            "**{}**",
        ),
        *("```\n{}\n```", "    {}", "| a | b |\n|---|---|\n| {} | {} |", "<div>{}</div>"),
        *("[it]: /it 'it'", "<!-- {} -->", "[{}](/a)"),
    ),
    "html": (
        *("<p>{}</p>", "<P>{}", "{}", "<h2>{}</h2>", "<ul><li>{}<li>{}</ul>", "<pre>{}</pre>"),
        *("<table><tr><td>{}<td>{}</table>", "<script>{}</script>", "<blockquote>{}</blockquote>"),
    ),
}


def generate(draw, format):
    def prose():
        sentences = draw.choices(SENTENCES, k=draw.randint(1, 3))
        return " ".join(sentence.format(draw.choice(INLINE[format])) for sentence in sentences)

    blocks = [block.format(prose(), prose()) for block in draw.choices(BLOCKS[format], k=6)]
    return "\n\n".join(blocks).replace("\n", draw.choice(["\n", "\r\n"]))


@pytest.mark.parametrize("format", BLOCKS)
def test_generated_documents_keep_their_structure(nlp, format):
    draw, n_edits = random.Random(0), 0
    sources = [generate(draw, format) for _ in range(N_DOCUMENTS)]
    for source, doc in zip(sources, resolve_texts(nlp, sources, format=format), strict=True):
        resolved = doc._.coref.resolved_text(names=True, min_confidence=0)
        assert doc.text == source and first_damage(source, resolved, format) is None, source
        n_edits += len(doc._.coref.replacements(min_confidence=0))
    assert n_edits > 3 * N_DOCUMENTS


@pytest.mark.parametrize(
    ("source", "damaged"),
    [
        ("    it = 1", "    the tool = 1"),
        ("Use `it`.", "Use `the tool`."),
        ("[a](/it)", "[a](/tool)"),
        ("[use it](/a)", "[use the tool](/a)"),
        ("<b>A</b> b. It runs.", "<b>A</b> b. <b>A runs."),
        ("It runs.", "1. runs."),
    ],
)
def test_the_check_sees_damage(source, damaged):
    assert first_damage(source, damaged, "markdown")
