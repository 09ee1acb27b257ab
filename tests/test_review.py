"""The page as a reviewer uses it, in a real browser."""

import json
from pathlib import Path

import pytest
from browser import needs_chromium, open_browser
from pipeline_helpers import build_pipeline

from spacy_pathcoref import render, resolve_texts
from spacy_pathcoref.corpora.reading import read_labelled
from spacy_pathcoref.page import Section, stream_page

pytestmark = needs_chromium

STORED = Path(__file__).parent / "fixtures/review-v1"
TEXT = "Edith repaired the old radio. She sold it to her brother and bought a new one. He smiled."
MARKUP = 'Tom typed </div><script>alert("x")</script> &amp; {{ 1 }}.\n\n  He liked <b>it</b>.'
FILLER = "The road ran on past fields and barns, under a sky of low grey clouds.\n\n" * 60
NOTES = """\
# Notes 😀

```sh
it = run()
```

Nora Quill sold the **old boat** to Ruth Okafor. She painted it in May.

Skipper waved from the pier. Martin Hale owns a red van and wants a blue one. It rained.
"""
MARK = ".text [data-mark]"


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with open_browser(tmp_path_factory.mktemp("chromium")) as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    yield chromium
    chromium.evaluate("localStorage.clear()")
    errors, chromium.errors = chromium.errors, []
    assert errors == []


@pytest.fixture
def show(browser, nlp, tmp_path):
    def show(*texts, pipeline=nlp, format="text", **size):
        docs = resolve_texts(pipeline, texts, format=format)
        sections = (Section(d, d._.coref.replacements(), f"{n}.txt") for n, d in enumerate(docs, 1))
        (path := tmp_path / "page.html").write_text("".join(stream_page(sections)), "utf-8")
        browser.open(path, **size)
        return path

    return show


def downloaded(browser, tmp_path):
    """By text: each labelled pronoun's phrase or kind, and the nouns of each chain."""
    found = []
    for text in read_labelled(browser.download(tmp_path / "labels.jsonl")):
        pronouns = {
            text.text[p.start : p.end]: text.text[slice(*p.picked)] if p.picked else p.kind
            for p in text.pronouns
        }
        chains = {}
        for mention in filter(lambda mention: mention.noun, text.mentions):
            chains.setdefault(mention.chain, []).append(text.text[mention.start : mention.end])
        found.append((pronouns, list(chains.values())))
    return found


def test_a_card_follows_the_pointer_until_it_is_pinned(browser, show):
    show(TEXT, MARKUP)
    assert browser.texts(".text") == [TEXT, MARKUP]
    browser.point_at(".text .anaphor", "it")
    assert browser.texts(".text .lit") == ["the old radio"]
    browser.point_at("header")
    assert not browser.texts(".text .lit")

    browser.click(".text .anaphor", "She")
    browser.point_at(".text .anaphor", "it")
    browser.click("article h2")
    assert browser.texts(".text .lit") == ["Edith"] and "She → Edith" in browser.text("#card")
    browser.press("Tab", "Escape")
    assert not browser.texts(".text .lit")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (640, 360), (360, 640)])
def test_the_card_and_the_lists_are_in_reach_and_cover_nothing(browser, show, width, height):
    show(FILLER + TEXT + "\n\n" + FILLER, width=width, height=height)
    browser.click(".text .anaphor", "She")
    assert browser.sees(".text .lit") and browser.sees(".text .active")
    card = browser.box("#card")
    assert card["bottom"] <= height + 1 and card["right"] <= width + 1 and browser.sees("#card h2")
    browser.press("/", *"edi")
    assert browser.texts("#entities bdi") == ["Edith"] and browser.sees("#entities button")


def test_contents_and_the_least_certain_links(browser, show, nlp):
    texts = [f"Report {n} lay on the desk. It was long." for n in range(1, 31)]
    texts[22] = "The lamp, the vase, the clock and a box stood by the door. Then it fell."
    show(*texts)
    browser.click("#contents button", number=16)
    assert browser.sees("article h2", "17.txt") and not browser.sees("article h2", "1.txt")
    (doubtful,) = nlp(texts[22])._.coref.pronouns
    assert doubtful.confidence < 0.6
    browser.press("n")
    assert browser.texts(".text .active[data-doubt=much]") == ["it"]
    assert browser.sees(".text .active") and "1 of 30" in browser.text("#status")
    browser.press("x", "n")
    assert "2 of 30" in browser.text("#status") and browser.texts(".text .active") == ["It"]


def test_following_a_character_through_a_long_text(browser, show):
    show(FILLER + "Nora Quill woke. She rose.\n\n" + FILLER + "Quill left with Tom, and he sang.")
    browser.press("/", *"quill", "Enter")
    assert browser.texts(".chosen") == ["Nora Quill", "She", "Quill"]
    for key, mention in ("]", "She"), ("]", "Quill"), ("]", "Nora Quill"), ("[", "Quill"):
        browser.press(key)
        assert browser.texts(".text .active") == [mention] and browser.sees(".text .active")
    browser.click("#bar button", "Show all")
    assert not browser.texts(".chosen")
    browser.click(MARK, "Tom")
    assert browser.texts(".chosen") == ["Tom", "he"]


def test_cards_do_not_mislead(browser, show):
    show("Anna met Peter at the station. They shared a taxi.")
    browser.click(".text .anaphor", "They")
    assert "Anna and Peter" in browser.texts(".choices li")[0]

    show("Edith thanked Maria. She smiled. She was tired. Then she left.")
    browser.click(".text .anaphor", "she")
    first, second = browser.texts(".choices li")[:2]
    assert "Through “She”" in first and "Only if that “She”" in second

    show(TEXT, pipeline=build_pipeline(threshold=1.0))
    browser.click(".text .anaphor", "She")
    assert "was not sure enough" in browser.text("#card .note")
    assert "None of these" in browser.texts(".choices li")[-1]


def test_speakers_the_cast_and_what_is_left_alone(browser, show):
    show('Run `sync` now.\n\n"Are you cold, Simon?" asked Ruth. He was.', format="markdown")
    assert browser.texts(".text .kept") == ["`sync`"]
    assert browser.texts("#entities h2")[0].startswith("Cast")
    browser.click('.text [data-speaker="Ruth"]')
    assert "Said by Ruth to Simon" in browser.text("#card")


def test_an_empty_or_cut_page_says_what_it_has(browser, show):
    show()
    assert browser.sees("#no-documents")
    path = show(TEXT, TEXT)
    path.write_text(path.read_text("utf-8")[:-200], "utf-8")
    browser.open(path)
    browser.press("n", "c")
    assert browser.text("#download") == "Download 1 label"


def test_only_what_was_reviewed_is_a_label_and_it_survives_a_reload(browser, show, tmp_path):
    path = show("Tom slept. He woke.", TEXT)
    browser.click(".text .anaphor", "She")
    browser.press("c", "Tab", "x", "Tab", "c", "w")  # She, it, and her, which is withdrawn
    browser.click(".text .anaphor", "He", 1)
    browser.press("o", "x", *["ArrowLeft"] * 3, "Enter")
    expected = {"She": "Edith", "it": "unlinked", "He": "the old radio"}
    browser.open(path)
    assert downloaded(browser, tmp_path) == [(expected, [["Edith"], ["the old radio"]])]
    browser.press("u")
    assert browser.texts(".text .reviewed") == ["She", "it"]
    browser.press("r")
    assert browser.texts(".text .reviewed") == ["She", "it", "He"]


def test_merging_and_splitting_move_the_pronouns_too(browser, show, tmp_path):
    show("Nora Quill woke. Quill rose, and she sang. Skipper lost her hat.")
    browser.click(MARK, "Skipper")
    browser.press("m")
    browser.click("#entities bdi", "Nora Quill")
    assert browser.texts(".chosen") == ["Nora Quill", "Quill", "she", "Skipper", "her"]
    assert downloaded(browser, tmp_path) == [({}, [["Nora Quill", "Quill", "Skipper"]])]
    browser.click(MARK, "Quill")
    browser.press("s")
    assert browser.texts(".chosen") == ["Quill", "she"]
    assert downloaded(browser, tmp_path) == [({}, [["Nora Quill", "Skipper"], ["Quill"]])]
    browser.press("u", "u")
    assert browser.evaluate("document.getElementById('download').disabled")


def test_a_notebook_frame_warns_that_it_cannot_keep_the_work(browser, nlp, tmp_path):
    (path := tmp_path / "page.html").write_text(render(nlp(TEXT)), "utf-8")
    blocked = "Object.defineProperty(window, 'localStorage', {get() { throw Error(); }})"
    browser.call("Page.enable")
    script = browser.call("Page.addScriptToEvaluateOnNewDocument", source=blocked)
    browser.open(path)
    browser.call("Page.removeScriptToEvaluateOnNewDocument", **script)
    browser.press("n", "x")
    assert "Download before you leave" in browser.text("#status")
    assert len(downloaded(browser, tmp_path)) == 1
    browser.press("u")


def test_work_of_version_1_is_read(browser, show, tmp_path):
    path = show(NOTES, format="markdown")
    stored = (STORED / "storage.json").read_text("utf-8")
    browser.evaluate(f"Object.assign(localStorage, {stored})")
    browser.open(path)
    (now,), (then,) = (
        read_labelled(file)
        for file in (browser.download(tmp_path / "labels.jsonl"), STORED / "labels.jsonl")
    )
    assert [p.picked for p in now.pronouns] == [p.picked for p in then.pronouns]
    assert now.ones == then.ones and len(now.mentions) == len(then.mentions)


def test_resolve_correct_download_train_and_resolve_rightly(browser, pathcoref, tmp_path):
    notes, page, model = (tmp_path / name for name in ("notes.md", "page.html", "model"))
    notes.write_text(NOTES, "utf-8")

    def resolved(*options):
        return json.loads(pathcoref("resolve", notes, "--format", "json", *options).out)

    before = resolved()
    wrong = before["pronouns"][0]["referent"]["text"]
    (right,) = {"Nora Quill", "Ruth Okafor"} - {wrong}
    pathcoref("resolve", notes, "--format", "html", "-o", page)
    browser.open(page)
    browser.click(".text .anaphor", "She")
    browser.click("#card button", "Other phrase…")
    browser.click(MARK, right)
    browser.click(".text .anaphor", "it")
    browser.click("#card button", "Confirm")
    browser.click(".text .anaphor", "one")
    browser.click("#card button", "Other phrase…")
    browser.click(MARK, "the pier")
    browser.click(MARK, "Skipper")
    browser.click("#card button", "Join another entity…")
    browser.click(MARK, "Martin Hale")
    labels = browser.download(tmp_path / "labels.jsonl")

    assert json.loads(pathcoref("evaluate", labels).out)["referent_r"] == 0.5
    report = pathcoref("train", labels, "--base", "default", "-o", model).err
    assert "Answers remembered: 2. Merges and splits: 1." in report
    assert json.loads(pathcoref("evaluate", labels, "--model", model).out)["referent_f"] == 1
    after = resolved("--model", model)
    assert f"{right} painted the old boat" in after["resolved_text"]
    assert "a blue pier" in after["resolved_text"] and "a blue van" in before["resolved_text"]
    assert {"Skipper", "Martin Hale"} in [set(chain["aliases"]) for chain in after["chains"]]
