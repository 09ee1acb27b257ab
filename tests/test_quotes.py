"""Quotations with their speakers and addressees, narrators, and turns."""

import pytest
from pipeline_helpers import ours


def name(chain):
    return chain and (chain.name or chain.main.text)


def speakers(doc):
    return [name(quote.speaker) for quote in doc._.coref.quotes]


def paragraphs(*parts):
    return "\n\n".join(parts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"It is late," said Ruth.', ["Ruth"]),
        ("“It is late,” said Ruth, “and I am tired.”", ["Ruth", "Ruth"]),
        ("'It is late,' Ruth said.", ["Ruth"]),
        ('"Never"--cried Ruth.', ["Ruth"]),
        ('Ruth came in. "It is late," she said.', ["Ruth"]),
        ('"Your bill, sir," said the waiter.', ["the waiter"]),
        ('The minister, Ola Berg, called the plan "a disaster for farmers".', ["Ola Berg"]),
        ('We read the novel "Middlemarch" at school.', [None]),
        (paragraphs("Ruth looked at Simon and said,", '"I must go now."'), ["Ruth"]),
        (paragraphs('Ruth shut her book. "I must go now."'), ["Ruth"]),
        (
            paragraphs('"Are you cold?" asked Ruth.', '"No," said Simon.', '"Hungry?"', '"Very."'),
            ["Ruth", "Simon", "Ruth", "Simon"],
        ),
        (
            paragraphs(
                '"Are you cold?" asked Ruth.',
                '"No," said Simon.',
                "A log fell in the grate.",
                '"Then why do you shiver, Simon?"',
            ),
            ["Ruth", "Simon", "Ruth"],
        ),
        (
            paragraphs('"Go on," said Ruth.', 'Simon sighed. "I ran away.', '"I went to sea."'),
            ["Ruth", "Simon"],
        ),
    ],
)
def test_speakers(nlp, text, expected):
    assert speakers(nlp(text)) == expected


def test_a_quotation_has_its_marks_parties_and_confidence(nlp):
    doc = nlp(paragraphs('"Are you cold, Simon?" asked Ruth.', '"No," said Simon.'))
    asked, answered = doc._.coref.quotes
    assert asked.span.text == '"Are you cold, Simon?"'
    assert (asked.speaker, asked.addressee) == (answered.addressee, answered.speaker)
    assert 0.8 < asked.confidence < 1
    assert doc._.coref.to_json()["quotes"][0] == {
        "start_char": 0,
        "end_char": 22,
        "text": asked.span.text,
        "speaker": asked.speaker.id,
        "addressee": asked.addressee.id,
        "confidence": asked.confidence,
    }


def test_a_speech_of_several_paragraphs_is_one_quotation(nlp):
    speech = paragraphs('"I ran away.', '"I went to sea.', '"I came back."')
    (quote,) = nlp(f"Simon said: {speech}")._.coref.quotes
    assert quote.span.text == speech
    assert [mention.text for mention in quote.speaker.mentions] == ["Simon", "I", "I", "I"]


def test_under_the_threshold_there_is_no_speaker(parser):
    (quote,) = ours(parser, threshold=1.0)(parser('"I am late," said Ruth.'))._.coref.quotes
    assert (quote.speaker, quote.addressee, quote.confidence) == (None, None, 0.0)


def test_a_slice_keeps_the_speaker_if_it_mentions_them(nlp):
    doc = nlp('Ruth came in. "It is late," Ruth said. "Go home."')
    assert speakers(doc[4:].as_doc(copy_user_data=True)) == ["Ruth", "Ruth"]
    assert speakers(doc[-5:].as_doc(copy_user_data=True)) == [None]
    assert speakers(doc[:7].as_doc(copy_user_data=True)) == []


def test_a_quoted_he_is_not_its_own_speaker(nlp):
    doc = nlp('Simon had left. Peter stood up. "He owes me money," said Peter.')
    assert doc._.coref.pronouns[0].referent.text == "Simon"


def test_a_narrator_is_one_chain(nlp):
    doc = nlp('I opened my door. "Good morning," I said. Nobody answered me.')
    (chain,) = doc._.coref.chains
    assert [mention.text for mention in chain.mentions] == ["I", "my", "I", "me"]
    assert (chain.name, chain.gender) == (None, "unknown")
    assert doc._.coref.quotes[0].speaker == chain


def test_a_narrator_takes_the_name_that_others_call(nlp):
    talk = ["I sat down.", '"You look ill, Hugh," said Ruth.', '"I slept badly," I said.']
    doc = nlp(paragraphs(*talk, '"Go home, Hugh."', "I went."))
    assert (doc._.coref.chain_of(doc[0]).name, doc[0]._.coref.kind) == ("Hugh", "deictic")


def test_a_narrator_is_not_one_whom_they_call(nlp):
    doc = nlp(paragraphs("I sat down.", '"You look ill, Hugh," I said.', "Hugh nodded."))
    assert doc._.coref.chain_of(doc[0]).name is None


def test_a_label_on_a_title_page_opens_no_turn(nlp):
    imprint = "Edinburgh:\nPrinted by the author."
    doc = nlp(paragraphs(imprint, "I was born at sea.", imprint, "I grew up ashore."))
    assert doc._.coref.pronouns == []


def test_labels_open_turns_but_a_heading_does_not(nlp):
    doc = nlp("Ruth: I agree with you.\nPeter: I do not.\nNote: I was away.")
    assert [p.referent.text for p in doc._.coref.pronouns] == ["Ruth", "Peter", "Peter"]
