from html.parser import HTMLParser
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_pathcoref import PathcorefError, render
from spacy_pathcoref.page import Section, stream_page
from spacy_pathcoref.page.nesting import nest

TEXT = "Edith repaired the old radio. She sold it to her brother and bought a new one. He smiled."
MARKUP = 'Tom typed </div><script>alert("x")</script> &amp; {{ 1 }}.\n\n  He liked <b>it</b>.'


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def test_chains_are_numbered_and_each_one_shows_its_use(nlp):
    doc = nlp(TEXT)
    spans = [attributes for _, attributes in Tags(render(doc)).found if "data-mark" in attributes]
    numbers = sorted(int(span["data-chain"]) for span in spans if "data-chain" in span)
    assert numbers == [chain.id + 1 for chain in doc._.coref.chains for _ in chain.mentions]
    assert doc._.coref.ones[0].use in [span.get("data-tag") for span in spans]


def test_the_page_needs_no_other_file_and_users_text_adds_no_tags(nlp):
    page = "".join(stream_page([Section(nlp(MARKUP), [], MARKUP)]))
    tags = Tags(page).found
    scripts = [attributes.get("type") for tag, attributes in tags if tag == "script"]
    assert scripts == [None, "application/json"]
    assert not any({"src", "href"} & attributes.keys() for _, attributes in tags)
    assert " url(" not in page and "<b>it" not in page


def test_a_notebook_gets_the_page_in_a_frame(nlp):
    page = render(nlp(TEXT))
    ((tag, attributes),) = Tags(page._repr_html_()).found
    assert isinstance(page, str) and (tag, attributes["srcdoc"]) == ("iframe", page)


def test_docs_without_results(nlp):
    assert "This document is empty" in render(nlp(""))
    assert "no link to review" in render(nlp("The kettle boiled."))
    assert "no link to review" not in render(nlp(TEXT))
    assert "She left." in render(nlp.make_doc("She left."))
    with pytest.raises(PathcorefError, match="Expected a Doc"):
        render("She left.")


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 6)), max_size=8))
def test_nested_and_crossing_marks_cover_their_own_text(ranges):
    text = "abcdefghijklmnop"
    marks = [SimpleNamespace(start=a, end=a + n, text="", firsts=0, lasts=0) for a, n in ranges]

    def read(node):
        if isinstance(node, str):
            return node
        inner = "".join(map(read, node.children))
        node.mark.text += inner
        node.mark.firsts += node.is_first
        node.mark.lasts += node.is_last
        return inner

    assert "".join(map(read, nest(text, marks))) == text
    assert all((m.text, m.firsts, m.lasts) == (text[m.start : m.end], 1, 1) for m in marks)
