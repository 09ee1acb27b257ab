import json
import os
import shutil
import subprocess
from contextlib import contextmanager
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
    spans = [attributes for tag, attributes in Tags(render(doc)).found if tag == "span"]
    numbers = sorted(int(span["data-chain"]) for span in spans if "data-chain" in span)
    assert numbers == [chain.id + 1 for chain in doc._.coref.chains for _ in chain.mentions]
    assert doc._.coref.ones[0].use in [span.get("data-tag") for span in spans]


def test_the_page_needs_no_other_file_and_users_text_adds_no_tags(nlp):
    page = "".join(stream_page([Section(nlp(MARKUP), MARKUP, MARKUP)]))
    tags = Tags(page).found
    assert [tag for tag, _ in tags].count("script") == 1
    assert not any({"src", "href"} & attributes.keys() for _, attributes in tags)
    assert "url(" not in page and "<b>it" not in page


def test_a_notebook_gets_the_page_in_a_frame(nlp):
    page = render(nlp(TEXT))
    ((tag, attributes),) = Tags(page._repr_html_()).found
    assert isinstance(page, str) and (tag, attributes["srcdoc"]) == ("iframe", page)


def test_docs_without_results(nlp):
    assert "<article>" in render(nlp(""))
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


class Browser:
    """Chromium's DevTools protocol over a pipe, for real key and mouse events."""

    def __init__(self, process):
        self._process, self._session, self._unread = process, {}, b""
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        self.call("Page.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def _send(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")

    def _wait_for(self, key, value):
        while True:
            while b"\0" not in self._unread:
                block = self._process.stdout.read(1 << 16)
                assert block, "Chromium has exited"
                self._unread += block
            raw, self._unread = self._unread.split(b"\0", 1)
            if (message := json.loads(raw)).get(key) == value:
                return message

    def call(self, method, **params):
        self._send(method, **params)
        return self._wait_for("id", 1)["result"]

    def open(self, path):
        self.call("Page.navigate", url=path.as_uri())
        while self.evaluate("location.protocol + document.readyState") != "file:complete":
            pass

    def evaluate(self, code):
        result = self.call("Runtime.evaluate", expression=code, returnByValue=True)
        return result["result"].get("value")

    def texts(self, selector):
        return self.evaluate(f"[...document.querySelectorAll({selector!r})].map(e=>e.textContent)")

    def press(self, key):
        for event in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=event, key=key, code=key)

    def point_at(self, selector, number=0):
        element = f"document.querySelectorAll({selector!r})[{number}]"
        box = self.evaluate(f"{element}.getClientRects()[0].toJSON()")
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=box["x"] + 3, y=box["y"] + 8)


@contextmanager
def open_browser(profile):
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync"
    flags += " --disable-background-networking --disable-component-update --remote-debugging-pipe"
    flags += " --no-sandbox" if os.geteuid() == 0 else ""
    # Chromium reads commands from descriptor 3 and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", "chromium", *flags.split()]
    with subprocess.Popen(
        [*command, f"--user-data-dir={profile}"], 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()


@pytest.mark.skipif(os.name != "posix" or not shutil.which("chromium"), reason="needs chromium")
def test_the_page_in_a_browser(nlp, tmp_path):
    texts, path = [TEXT, MARKUP], tmp_path / "page.html"
    path.write_text("".join(stream_page(Section(nlp(text), "") for text in texts)), "utf-8")
    shown = ".card:not([hidden])"
    with open_browser(tmp_path / "profile") as browser:
        browser.open(path)
        assert browser.texts(".text") == texts
        assert not browser.texts(shown)

        browser.press("Tab")
        assert browser.texts(".text .lit") == ["Edith"]
        (card,) = browser.texts(shown)
        assert all(part in card for part in ("She → Edith", "confidence", "distance"))
        browser.press("Escape")
        assert not browser.texts(f"{shown}, .text .lit")

        browser.point_at(".anaphor", 1)
        assert browser.texts(".text .lit") == ["the old radio"]
        browser.point_at("header")
        assert not browser.texts(f"{shown}, .text .lit")

        browser.evaluate("document.querySelector('button[data-chain=\"1\"]').click()")
        assert browser.texts(".chosen") == ["Edith", "She", "her"]
