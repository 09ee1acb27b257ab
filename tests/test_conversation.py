"""`Conversation`, on real parses."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pipeline_helpers import build_pipeline, in_new_process

from spacy_pathcoref import Conversation, PathcorefError

ANSWER = (
    "Many things affect the taste. The soil matters, and so does the altitude of the farm. "
    "Traders in Rotterdam grade each sack, and a roaster then picks a temperature. Prices rose "
    "after a frost, when several ports were closed. A cooperative can get a better contract than "
    "a single grower. The weather in the next season will decide the size of the harvest."
)
CARE = (
    "Many people live with high blood sugar for years. A doctor can order a blood test, and a "
    "nurse will explain the result. The pancreas makes insulin, which moves glucose into cells. "
    "Diet and exercise help a great deal, and a pharmacy can supply a meter. Your clinic may also "
    "offer a course for the whole family."
)
SHOP = ["Which kettles do you have?", "We have the Brio Steel, the Alda Glass and the Nomo Mini."]
LISTED = [
    "Which books should I read?",
    "Try these:\n\n1. **Middlemarch** by George Eliot\n   - a long one\n2. **Persuasion** by Jane "
    "Austen\n3. **Dracula** by Bram Stoker",
]
# The speakers take turns, unless a turn is a pair.
FOLLOW_UPS = [
    (
        ["Tell me about the Volga.", "The Volga is in Russia.", "How long is it?"],
        "How long is the Volga?",
    ),
    (
        ["Tell me about the Volga.", "The Volga is in Russia.", "How deep is that river?"],
        "How deep is the Volga?",
    ),
    (
        ["Who was Ada Lovelace?", "A mathematician.", "when did she die"],
        "when did Ada Lovelace die",
    ),
    (
        ["do you sell garden chairs", "Yes, in two colours.", "do they fold"],
        "do garden chairs fold",
    ),
    ([*SHOP, "How big is the second one?"], "How big is the Alda Glass?"),
    ([*SHOP, "Is the last one quiet?"], "Is the Nomo Mini quiet?"),
    (
        [*SHOP, "I will take the first one.", "Good choice.", "Is it heavy?"],
        "Is the Brio Steel heavy?",
    ),
    ([*LISTED, "How long is the second one?"], "How long is Persuasion?"),
    (["my printer is jammed", "When did you buy it?"], "When did you buy your printer?"),
    (["Hello", "Your parcel is late.", "Where is it?"], "Where is my parcel?"),
    (["What is diabetes?", CARE, "Is it curable?"], "Is diabetes curable?"),
    (["How does rent control work?", ("user", "Is it legal?")], "Is rent control legal?"),
    (["What is welding?", ("user", "Is it hard to learn?")], "Is welding hard to learn?"),
    (["What is a notary?", ("user", "Do I need one?")], "Do I need a notary?"),
    (
        [
            "What is scurvy?",
            ("user", "Is it fatal?"),
            ("user", "Tell me about anaemia."),
            ("user", "What causes it?"),
        ],
        "What causes anaemia?",
    ),
    (
        ["How do I run `pg_dump`?", "From a shell.", "Does it lock tables?"],
        "Does `pg_dump` lock tables?",
    ),
]
COMPLETE = [
    "Where is Lisbon?",
    "What is malaria and how does it spread?",
    "Did Lovelace publish her notes?",
    "Is it true that cats can swim?",
    "What was the first step?",
    "What time is it in Lima?",
    "How long does it take to bake bread?",
    "Is it possible to visit Malta in a day?",
    "Got it, thanks.",
]


def converse(nlp, turns, chat=None):
    chat, roles = chat or Conversation(nlp), ("user", "assistant")
    pairs = (t if isinstance(t, tuple) else (roles[n % 2], t) for n, t in enumerate(turns))
    return [chat.add(text, speaker=speaker) for speaker, text in pairs]


@pytest.mark.parametrize(("turns", "expected"), FOLLOW_UPS)
def test_a_turn_stands_alone(nlp, turns, expected):
    assert converse(nlp, turns)[-1].resolved_text() == expected


@pytest.mark.parametrize("question", COMPLETE)
def test_a_complete_question_stays(nlp, question):
    turns = converse(nlp, ["Who was Ada Lovelace?", "She wrote about an engine.", question])
    assert turns[-1].resolved_text() == question


@pytest.mark.parametrize(
    "said",
    ["Who won the Second World War?", "I live on the second floor.", "My order number 2 is late"],
)
def test_not_every_ordinal_picks(nlp, said):
    assert converse(nlp, [*SHOP, said])[-1].resolved_text(min_confidence=0) == said


@pytest.mark.parametrize(
    ("entries", "name"),
    [
        ("1. **Brio Steel** - $49, 1.7 L\n2. Alda Glass - $59, 0.8 L", "Alda Glass"),
        ("- Sense and Sensibility\n- Of Mice and Men: short\n- Emma", "Of Mice and Men"),
    ],
)
def test_an_entry_is_named_whole(nlp, entries, name):
    chat = Conversation(nlp)
    converse(nlp, ["What do you have?", entries], chat)
    chat = Conversation.from_bytes(nlp, chat.to_bytes())
    turn = chat.add("How much is the second one?", speaker="user")
    assert turn.resolved_text() == f"How much is {name}?"


@pytest.mark.parametrize("speaker", ["user", "Printer", "Acme Support", "Nora Quill"])
def test_a_label_is_no_thing(nlp, speaker):
    turns = converse(nlp, [(speaker, "Hello."), ("assistant", "Is it red? Do you want a new one?")])
    assert turns[-1].resolved_text(min_confidence=0) == turns[-1].text


def test_the_json_points_into_each_turn(nlp):
    turns = converse(nlp, [*LISTED, "  Is the second one sad, and can I borrow it?"])
    data = json.loads(json.dumps(turns[-1].to_json()))
    assert (data["turn"], data["speaker"], data["text"]) == (2, "user", turns[-1].text)
    by_text = {anaphor["text"]: anaphor for anaphor in data["anaphors"]}
    for text, anaphor in by_text.items():
        assert data["text"][anaphor["start_char"] : anaphor["end_char"]] == text
    start = LISTED[1].index("Persuasion")
    book = {"text": "Persuasion", "turn": 1, "start_char": start, "end_char": start + 10}
    assert by_text["the second one"]["referent"] == by_text["it"]["referent"] == book
    assert by_text["I"]["referent"] == {"text": "user"} | dict.fromkeys(book.keys() - {"text"})
    assert data["resolved_text"] == "  Is Persuasion sad, and can I borrow it?"


def test_the_options(nlp):
    turns = [("Omar Haddad", "I wrote the brief."), ("Lena Voss", "You signed it, and I have it.")]
    turn = converse(nlp, turns)[-1]
    assert turn.resolved_text() == "You signed the brief, and I have it."
    assert turn.resolved_text(min_confidence=1) == turn.text
    assert (
        turn.resolved_text(speakers=True, minimal=False, min_confidence=0)
        == "Omar Haddad signed the brief, and Lena Voss has the brief."
    )


@pytest.mark.parametrize(
    "code", ["```\nfor it in items: use(it)\n```", "\n    for it in items:", "while (it != end) {"]
)
def test_code_in_a_turn_is_never_edited(nlp, code):
    text = f"Call it so:\n{code}"
    turn = converse(nlp, ["How do I use the parser?", text])[-1]
    assert turn.resolved_text(min_confidence=0).endswith(text[text.index(":") :])


def test_earlier_answers_never_change(nlp):
    chat = Conversation(nlp)
    early = converse(nlp, FOLLOW_UPS[0][0], chat)
    before = [turn.to_json() for turn in early]
    converse(nlp, [*SHOP, ANSWER], chat)
    assert [turn.to_json() for turn in early] == before


def test_only_the_new_text_is_parsed(monkeypatch):
    nlp, seen = build_pipeline(), []
    chat = Conversation(nlp)
    converse(nlp, SHOP, chat)
    make_doc = nlp.make_doc
    monkeypatch.setattr(nlp, "make_doc", lambda text: seen.append(text) or make_doc(text))
    chat.add("Is the first one loud?", speaker="user")
    assert seen == ["Is the first one loud?"]


def test_the_memory_is_bounded_and_keeps_a_topic_that_is_in_use(nlp):
    chat, sizes = Conversation(nlp), []
    chat.add("Who was Frida Kahlo?", speaker="user")
    for _ in range(40):
        turn = converse(nlp, ["What did she paint?", ANSWER], chat)[0]
        sizes.append(len(chat.to_bytes()))
    assert turn.resolved_text() == "What did Frida Kahlo paint?"
    assert sizes[-1] <= 1.02 * sizes[19]


def test_it_goes_on_in_another_process(nlp, tmp_path):
    chat = Conversation(nlp)
    converse(nlp, LISTED, chat)
    (tmp_path / "chat").write_bytes(chat.to_bytes())
    code = """
import json, spacy
from spacy_pathcoref import Conversation
nlp = spacy.load("en_core_web_sm")
for name in ("pronoun_resolver", "one_classifier", "one_anaphor_resolver"):
    nlp.add_pipe(name)
chat = Conversation.from_bytes(nlp, open("chat", "rb").read())
print(json.dumps(chat.add("Is the last one scary?", speaker="user").to_json()))
"""
    here = chat.add("Is the last one scary?", speaker="user").to_json()
    assert here["resolved_text"] == "Is Dracula scary?"
    assert in_new_process(code, tmp_path) == here


def test_a_conversation_of_format_version_1_opens(nlp):
    stored = (Path(__file__).with_name("fixtures") / "conversation-v1.json").read_bytes()
    chat = Conversation.from_bytes(nlp, stored)
    assert json.loads(chat.to_bytes()) == json.loads(stored)
    turn = chat.add("Is it heavy?", speaker="user")
    assert (turn.index, turn.resolved_text()) == (4, "Is the Brio Steel heavy?")


def test_bad_bytes_are_refused(nlp):
    chat = Conversation(nlp)
    converse(nlp, SHOP, chat)
    stored = json.loads(chat.to_bytes())
    with pytest.raises(PathcorefError, match="Upgrade"):
        Conversation.from_bytes(nlp, json.dumps(stored | {"version": 99}).encode())
    stored["sentences"][0]["parse"]["HEAD"][0] = 500
    for data in (b"", b"[]", b"\x80\x04", chat.to_bytes()[:-9], json.dumps(stored).encode(), None):
        with pytest.raises(PathcorefError, match="damaged"):
            Conversation.from_bytes(nlp, data)


def test_a_bad_turn_is_refused_and_not_counted(nlp, parser):
    with pytest.raises(PathcorefError, match="add_pipe"):
        Conversation(parser)
    chat = Conversation(nlp)
    for text, speaker in ((None, "user"), ("Hello", ""), ("Hello", 1)):
        with pytest.raises(PathcorefError):
            chat.add(text, speaker=speaker)
    assert chat.add("", speaker="user").index == 0


@pytest.mark.parametrize("config", [{"model": "paper"}, {"components": ["pronoun_resolver"]}])
def test_other_pipelines(config):
    turns, expected = FOLLOW_UPS[0]
    nlp = build_pipeline(**config)
    assert converse(nlp, [*turns, "Is there a longer one?"])[-2].resolved_text() == expected


def test_threads_share_a_pipeline(nlp):
    def answers(case):
        return [turn.to_json() for turn in converse(nlp, case[0])]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answers, FOLLOW_UPS)) == list(map(answers, FOLLOW_UPS))


PIECES = st.sampled_from(
    ["it", "They", "one", "that car", "the second one", "Ann", "my dog", "is", "sold", "what",
     "does", "about", "how many", "?", ".", ",", "\n", "\r\n\r\n", "1.", "2.", "- ", "**", "`",
     "```", "\t", "é", "😀", "\ufeff", "\ud800", "I'm", "you", "and", '"', ":"]
)  # fmt: skip
TURNS = st.tuples(
    st.sampled_from(["user", "assistant", "Ann Lee", "you", "7", "a: b", "."]),
    st.lists(PIECES, max_size=12).map(" ".join),
)


@settings(max_examples=60)
@given(st.lists(TURNS, min_size=1, max_size=4))
def test_any_turns_give_sound_edits_and_survive_storing(nlp, turns):
    chat = Conversation(nlp)
    for speaker, text in turns:
        copy = Conversation.from_bytes(nlp, chat.to_bytes())
        options = {"min_confidence": 0, "speakers": True, "names": True}
        data = chat.add(text, speaker=speaker).to_json(**options)
        assert copy.add(text, speaker=speaker).to_json(**options) == data
        edges = [e[k] for e in data["replacements"] for k in ("start_char", "end_char")]
        assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
