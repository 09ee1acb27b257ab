"""Who is I, you and we, and `speakers=True`."""

import pytest

from spacy_pathcoref import resolve_long_text

LABELS = [
    ("Omar Haddad:", "Lena Voss:"),
    ("[00:14:02] Omar Haddad:", "[00:14:09] Lena Voss:"),
    ("10:02 AM Omar Haddad:", "10:03 AM Lena Voss:"),
    ("Omar Haddad (14:02):", "Lena Voss (14:09):"),
    ("Omar Haddad [00:14:02]:", "Lena Voss [00:14:09]:"),
    ("12/03/2024, 10:15 - Omar Haddad:", "12/03/2024, 10:16 - Lena Voss:"),
    ("Omar Haddad  0:03\n", "Lena Voss  0:09\n"),
    ("OMAR HADDAD:", "LENA VOSS:"),
    ("Speaker 1:", "Speaker 2:"),
    ("omar:", "lena:"),
    ("[10:02] <omar>", "[10:03] <lena>"),
    ("10:01:02 From Omar Haddad to Everyone:", "10:01:30 From Lena Voss to Everyone:"),
    ("**Omar Haddad:**", "**Lena Voss:**"),
]
LINKS = [
    ("Thanks for the map, Tobias. Can you print a copy?", {"you": "Tobias"}),
    ("Hi Marta, did you find the keys?", {"you": "Marta"}),
    (
        "Dear Ms. Okoro,\n\nI hope you are well.\n\nYours,\nPeter Lund",
        {"you": "Ms. Okoro", "I": "Peter Lund"},
    ),
    ("My name is Clara Finch. I teach music.", {"I": "Clara Finch"}),
    ("I, Hugo Brandt, give my piano to the school.", {"my": "Hugo Brandt"}),
    ("At Fenwick Mills, we weave our own cloth.", {"we": "Fenwick Mills", "our": "Fenwick Mills"}),
    ("Q: Did you see the van, Mr. Adler?\nA: I did.", {"you": "Mr. Adler", "I": "A"}),
    ("Q. Did you see the van?\nA. I did.", {"you": "A.", "I": "A."}),
    ("Ines: The box is for Walter\nMilo: I will carry it", {"I": "Milo", "it": "The box"}),
    ("Ines: I am tired.\nMilo: Well, you never know with these things.", {"you": None}),
    ("Paris, the capital, is busy in June. You should book early.", {"You": None}),
    ("We stayed at the Hilton, and we hated the food.", {"We": None, "we": None}),
    ("Note: I have not tested this.\nWarning: You may lose data.", {"I": None, "You": None}),
]
MINUTES = [
    (
        "I'll book the room, and I've told Ann.",
        "Lena Voss will book the room, and Lena Voss has told Ann.",
    ),
    (
        "I'm late, and I don't have my notes.",
        "Lena Voss is late, and Lena Voss doesn't have Lena Voss's notes.",
    ),
    ("I need a week and want a budget.", "Lena Voss needs a week and wants a budget."),
    ("Do you agree? Were you there?", "Does Omar Haddad agree? Was Omar Haddad there?"),
    ("Are you and Ann ready?", "Are Omar Haddad and Ann ready?"),
    ("I will let you know.", "Lena Voss will let Omar Haddad know."),
    ("Send me your slides.", "Send Lena Voss Omar Haddad's slides."),
    *(
        (text, text)
        for text in (
            "Thank you.",
            "I did the sums myself.",
            "You like jazz, don't you?",
            "I am Lena Voss.",
            "My name is Lena.",
            "We are ready.",
            "Neither do you.",
            "I gotta go.",
            "I take the bus, then walk, then take the train.",
            "I WANT MY MONEY BACK.",
        )
    ),
]


def referents(doc, words):
    records = {token.text: token._.coref for token in reversed(doc)}
    found = {word: records[word] and records[word].referent for word in words}
    return {word: span.text if span else None for word, span in found.items()}


@pytest.mark.parametrize("stop", [".", ""])
@pytest.mark.parametrize(("first", "second"), LABELS)
def test_transcripts(nlp, first, second, stop):
    text = f"{first} I drafted the contract{stop}\r\n{second} Did you send it to me?\r\n"
    for doc in (nlp(text), resolve_long_text(nlp, text)):
        found = referents(doc, ["I", "you", "me", "it"])
        assert found["I"] == found["you"] and found["I"] in first and found["me"] in second
        assert not {*found["I"], *found["me"]} & {*":[(<"}
        # Where a turn has no stop, `nlp(text)` may give its last article to the next label.
        assert found["it"] in ("the contract", "contract", None)
    assert doc._.coref.resolved_text() == text.replace(" it ", " the contract ")


@pytest.mark.parametrize(("text", "expected"), LINKS)
def test_links(nlp, text, expected):
    assert referents(nlp(text), expected) == expected


@pytest.mark.parametrize(("said", "expected"), MINUTES)
def test_names_for_i_and_you(nlp, said, expected):
    opening = "Omar Haddad: The plan is done.\nLena Voss: "
    coref = nlp(opening + said)._.coref
    assert coref.resolved_text(speakers=True) == opening + expected
    assert coref.resolved_text() == opening + said


def test_a_label_that_is_no_name_is_not_written(nlp):
    text = "Q: Did you lock the gate?\nA: I locked the gate."
    assert nlp(text)._.coref.resolved_text(speakers=True) == text


@pytest.mark.parametrize(
    "text",
    [
        "Symptom: I cannot print.\nCause: You have no paper.\nSymptom: My screen is blank.",
        "Monday: I went to the gym.\nTuesday: I saw my dentist.\nWednesday: I rested.",
        "Edit: I found my keys.",
        "Breakfast 8:00\nI will bring my laptop.\n\nKeynote 9:30\nI will give my talk.",
    ],
)
def test_a_heading_is_no_speaker(nlp, text):
    assert nlp(text)._.coref.resolved_text(speakers=True) == text


@pytest.mark.parametrize("names", [("Ann", "Bob"), ("Peter", "Rose"), ("Mark", "Sarah")])
def test_each_speakers_labels_are_one_entity(nlp, names):
    said = ["I left early.", "Why did you go?", "You were late.", "I know.", "Good."]
    doc = nlp("\n".join(f"{names[n % 2]}: {words}" for n, words in enumerate(said)))
    for name in names:
        (speaker,) = {doc._.coref.entity_of(token) for token in doc if token.text == name}
        assert speaker.name == name
    assert doc._.coref.resolved_text(speakers=True).startswith(f"{names[0]}: {names[0]} left")


@pytest.mark.parametrize("rest", ["+44 7700 900123: I broke my pen.", "\nI copied it all."])
def test_a_turn_ends_where_its_speaker_does(nlp, rest):
    text = f"Ann: I left.\nBob: Good.\n{rest}"
    resolved = nlp(text)._.coref.resolved_text(speakers=True, min_confidence=0.9)
    assert resolved == text.replace("I left", "Ann left")


def test_numbered_speakers_stay_apart(nlp):
    doc = nlp("Speaker 1: I agree.\nSpeaker 12: I object.\nSpeaker 1: I insist.")
    first, second, third = (pronoun.chain for pronoun in doc._.coref.pronouns)
    assert first == third != second


def test_a_label_is_no_thing(nlp):
    doc = nlp("[10:01] Build Server: Hello.\n[10:02] Ann Lee: Is it down? I want a new one.")
    assert doc._.coref.resolved_text(min_confidence=0) == doc.text


def test_chunks_take_the_option(nlp):
    doc = nlp("Omar Haddad: I will call the bank.\nLena Voss: Good.")
    (chunk,) = doc._.coref.chunks([(13, 34)], speakers=True)
    assert chunk.resolved_text == "Omar Haddad will call the bank."
