"""Resolved text. Most tests state their links, so that they outlive the models."""

import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.pipeline.functions import merge_entities, merge_noun_chunks

from spacy_pathcoref.extensions.registration import register_extensions
from spacy_pathcoref.records import storage
from spacy_pathcoref.rewriting import apply_replacements
from spacy_pathcoref.syntax.inflection import change_number, indefinite_article, singular_verb
from spacy_pathcoref.syntax.lexicon import GROUP_OF, ONES, SPEAKER

MARK = re.compile(r"\[(\d+) |\]")


@pytest.fixture(scope="module")
def linked(parser):
    """Parses marked-up text. `[1 it]` refers to the first noun phrase marked 1, `[12 they]` has
    the members 1 and 2, and `[1 one]` takes its sense from 1. The longest mention is the main."""
    register_extensions()

    def build(markup):
        text, position, pending, marks = "", 0, [], []
        for match in MARK.finditer(markup):
            text, position = text + markup[position : match.start()], match.end()
            if match[1]:
                pending.append((match[1], len(text)))
            else:
                marks.append((*pending.pop(), len(text)))
        doc = parser(text + markup[position:])
        spans = [(key, doc.char_span(a, b)) for key, a, b in sorted(marks, key=lambda m: m[1])]
        nouns = {k: s for k, s in reversed(spans) if s.text.lower() not in {*GROUP_OF, *ONES}}
        entries = {}
        for key, span in spans:
            add_entry(entries.setdefault(span.start_char, {}), span, [nouns[k] for k in key])
        storage.write(doc, ("pronoun", "one", "mentions"), entries)
        return doc

    return build


def add_entry(entry, span, targets):
    def pointer(other):
        return [other.start_char - span.start_char, other.text]

    word, target = span.text.lower(), targets[0]
    record = {"text": span.text, "confidence": 0.9, "antecedent": pointer(target)}
    if word in ONES:
        head = target.doc[target.root.i : target.root.i + 1]
        entry["one"] = {**record, "use": "anaphoric", "head": pointer(head)}
        return
    if word in GROUP_OF:
        kind = "cataphoric" if target.start > span.start else "anaphoric"
        entry["pronoun"] = {**record, "kind": "deictic" if GROUP_OF[word] >= SPEAKER else kind}
        if len(targets) > 1:
            entry["pronoun"]["members"] = list(map(pointer, targets))
            return
        entry["pronoun"]["referent"] = pointer(target)
    rank = 0 if word in GROUP_OF else len(span.text) + 100 * (span.root.tag_ == "NNP")
    mention = {"text": span.text, "first": pointer(target), "rank": rank, "confidence": 0.95}
    mention |= {"alias": span.text} if span.root.tag_.startswith("NNP") else {}
    gender = "fem" if "Quill" in target.text else "neut"
    entry.setdefault("mentions", []).append({**mention, "gender": gender, "label": None})


def cases(table):
    """A line is `marked-up text => the end of its resolved text`."""
    rows = [line.strip().split(" => ") for line in table.strip().splitlines()]
    return pytest.mark.parametrize(("markup", "ending"), rows)


REPLACED = """
    [1 Oscar] mended [1 his] fence. => Oscar mended Oscar's fence.
    [1 The miners] left. [1 Their] lamps went out. => The miners' lamps went out.
    [1 The children] lost [1 their] ball. => the children's ball.
    [1 James] waved. [1 His] bus came. => James's bus came.
    [1 Alice] smiled. I gave [1 her] a pen for [1 her] desk. => gave Alice a pen for Alice's desk.
    [1 Alice] looked up. The coat was [1 hers]. => The coat was Alice's.
    [1 The twins] cheered. The prize was [1 theirs]. => The prize was the twins'.
    [1 Oscar] built [1 his] own boat. => Oscar's own boat.
    [1 Oscar] quit. We regret [1 his] leaving. => We regret Oscar's leaving.
    [1 Alice] waved. We saw [1 her] crossing the road. => We saw Alice crossing the road.
    [1 Oscar] didn’t find [1 his] hat. => Oscar’s hat.
    [1 The kettle] boiled, so I emptied [1 it]. => I emptied the kettle.
    I filled [1 the kettle]. "[1 It] leaks," I said. => "The kettle leaks," I said.
    [1 French farmers] marched, and we joined [1 them]. => we joined French farmers.
    [1 Farmers] marched, and we joined [1 them]. => we joined farmers.
    We visited [1 The Hague] and liked [1 it]. => liked The Hague.
    I use [1 eBay]. [1 It] is cheap. => eBay is cheap.
    [1 The bridge] is shut. DO NOT CROSS [1 IT]. => DO NOT CROSS THE BRIDGE.
    [1 Oscar] is in. [1 He]'s tired. => Oscar is tired.
    [1 Oscar] is in. [1 He]’s already sold the car. => Oscar has already sold the car.
    [1 The gate] is new. [1 It]'s made of oak. => The gate is made of oak.
    [1 The guests] came. [1 They]'ve eaten. => The guests have eaten.
    [1 The guests] came. [1 They]'ll stay. => The guests will stay.
    [1 Alice] knew. [1 She]'d seen the map. => Alice had seen the map.
    [1 Alice] knew. [1 She]'d never tell. => Alice would never tell.
    [1 Alice] gave [1 her] old harp to Tom. => Alice gave Alice's old harp to Tom.
    [1 An owl] called. [1 It] flew off. => The owl flew off.
    [1 Another man] came. [1 He] sat down. => The other man sat down.
    [1 Two men] came. [1 They] sat down. => The two men sat down.
    [1 Some sailors] came. [1 They] sang. => The sailors sang.
    [1 A few sailors] came. [1 They] sang. => The sailors sang.
    [1 About 300 people] came. [1 They] sang. => The people sang.
    [1 A lot of people] came. [1 They] were loud. => The people were loud.
    [1 A man and a woman] came. [1 They] sang. => The man and the woman sang.
    [1 Clara] met [2 a sailor]. [12 They] danced. => Clara and the sailor danced.
    [1 The firm] grew. [1 They] make tyres and sell oil. => The firm makes tyres and sells oil.
    [1 The firm] grew. [1 They] don't hire or train. => The firm doesn't hire or train.
    [1 The firm] grew. [1 They]'re hiring. => The firm is hiring.
    [1 The firm] grew. Are [1 they] hiring? => Is the firm hiring?
    [1 The firm] grew. [1 They] will hire and train. => The firm will hire and train.
    [1 The police] came. [1 They] were quick. => The police were quick.
    I lost [1 the scissors]. [1 It] was sharp. => The scissors were sharp.
    [1 The United States] voted. [1 It] is divided. => The United States is divided.
    [1 The boys] ran. [1 They] both fell. => The boys both fell.
    [1 Oscar] paid. [1 He] himself said so. => Oscar himself said so.
    [1 Oscar] left. [1 He] is late, isn't [1 he]? => Oscar is late, isn't he?
    [1 Tables] that expire are rare. Nobody reads [1 them]. => Nobody reads the tables.
    We run [1 pg_dump]. [1 It] is slow. => run pg_dump. pg_dump is slow.
    [1 The coin] fell. I picked [1 it] up. => I picked the coin up.
    [1 Oscar] wanted [2 the map]. I gave [1 him] [2 it]. => I gave Oscar the map.
    We keep [1 goats]. Two of [1 them] are ill. => Two of the goats are ill.
    [1 Alice] sold [2 [1 her] harp]. [2 It] was old. => Alice's harp was old.
    [1 My aunt] called me. [1 She] was cross. => My aunt was cross.
    "[2 [1 My] dog] is ill," said [1 Alice]. [2 It] slept. => Alice's dog slept.
    I like the red [1 kite], not the blue [1 one]. => the blue kite.
    I have [1 a sharp knife] and two blunt [1 ones]. => two blunt knives.
    Of [1 the puppies], I chose this [1 one]. => I chose this puppy.
    [1 The coffee machine] broke, so we got a new [1 one]. => a new coffee machine.
    [1 The steel bridge] replaced a wooden [1 one]. => a wooden bridge.
    He admired [1 beards] and decided to grow [1 one]. => to grow a beard.
    She has [1 an umbrella], and I need [1 one]. => I need an umbrella.
    [1 The mood] was [1 one] of relief. => was a mood of relief.
    They had [1 three sons], but only [1 one] survived. => only one son survived.
    I want [1 an apple], but not such a [1 one]. => such an apple.
    When [1 she] woke, [1 Alice] sang. => When Alice woke, Alice sang.
"""

KEPT = """
    [1 Oscar] hurt [1 himself].
    If the flag is [1 false, fragment identifiers] are ignored. [1 They] stay.
    We ran [1 the tests]. [1 It] fails.
    [1 The sign]-off is late. [1 It] is due.
    [1 The parser] has two methods. [1 They] take a file.
    [1 The fields of the form] are new. [1 Their] syntax is odd.
    [1 No pilot] said that [1 he] was tired.
    [1 Few pilots] said that [1 they] were tired.
    [1 Each pilot] has [1 his] locker.
    [1 Everyone] took [1 their] seat.
    [1 Someone] rang. [1 They] left no name.
    [1 Most drivers] think that [1 they] are careful.
    None of [1 the pilots] said that [1 they] were tired.
    [1 Several] left. [1 They] were bored.
    I met [1 a man] who had lost [1 his] hat.
    [1 A friend of [1 his]] rang.
    [1 Alice] lives on [1 her] own.
    [1 Alice] was ill, and we kept giving [1 her] herbal drops.
    [1 Alice] married, which made [1 her] Lady Hale.
    Is[1 n't] the sea what they call [1 it]?
    [1 The pupil] knows what [1 he] or [1 she] wants.
    [1 The boys] ran. I saw [1 them] all.
    [1 The king] spoke. [1 He] who lies shall hang.
    [1 The queen] came. We bowed to [1 Her] Majesty.
    [1 Oscar] wanted [2 the map]. I gave [2 it] [1 him].
    [1 Oscar] wanted a map. I gave [1 him] it.
    [1 Clara] met [2 Hugo]. Both of [12 them] laughed.
    [1 The family] moved. [1 They] are doctors.
    "[1 My dog] is ill," someone said. [1 It] slept.
    [1 My dog] barked. "[1 It] is hungry," said Alice.
    [1 The old (and rusty gate] fell. [1 It] broke.
    [1 Oscar] met Tom, and [1 he] (Oscar) paid.
    [1 The cook's wife's cat] licked [1 its] paw.
    When [1 he] woke, [1 a man] screamed.
    I like [1 the boys]. [1 One] of them sings.
    I have [1 apples]. Take [1 one] or two.
"""


@cases(REPLACED)
def test_replaces(linked, markup, ending):
    assert linked(markup)._.coref.resolved_text()[-len(ending) :] == ending


@pytest.mark.parametrize("markup", [line.strip() for line in KEPT.strip().splitlines()])
def test_leaves_what_is_not_safe(linked, markup):
    assert linked(markup)._.coref.replacements() == []


def test_a_copied_line_break_becomes_a_space(linked):
    doc = linked("[1 The old\r\nmill] burned.\n\n\t[1 It]  fell. ")
    assert doc._.coref.resolved_text() == "The old\r\nmill burned.\n\n\tThe old mill  fell. "


def test_phrases_that_hold_each_other_end(linked):
    doc = linked("[1 [2 His] wife] met [2 [1 her] husband].")
    assert doc._.coref.replacements() == []


STORY = (
    "[1 Nora Quill] founded [2 Brightwell Motors]. [1 Quill] said that [1 she] loved [2 the firm]. "
    "[1 She] sold [2 it] when [1 she] retired."
)


@pytest.mark.parametrize(
    ("sentence", "options", "expected"),
    [
        (2, {}, "Nora Quill sold Brightwell Motors when Nora Quill retired."),
        (2, {"minimal": True}, "Nora Quill sold Brightwell Motors when she retired."),
        (1, {"minimal": True}, "Quill said that she loved the firm."),
        (1, {"minimal": True, "names": True}, "Nora Quill said that she loved Brightwell Motors."),
        (0, {"names": True}, "Nora Quill founded Brightwell Motors."),
    ],
)
def test_options_on_a_sentence(linked, sentence, options, expected):
    doc = linked(STORY)
    assert doc._.coref.resolved_text(list(doc.sents)[sentence], **options) == expected


@cases("""
    When [1 she] woke, [1 Alice] sang. => When she woke, Alice sang.
    [1 Clara] met [2 Hugo]. [12 They] danced. => They danced.
    I like [1 the red kite], not the blue [1 one]. => the blue one.
""")
def test_minimal_keeps_what_the_passage_explains(linked, markup, ending):
    assert linked(markup)._.coref.resolved_text(minimal=True).endswith(ending)


@cases("""
    [1 Quill]'s ship sank. [1 Nora Quill] swam. => Nora Quill's ship sank. Nora Quill swam.
    [1 The founder], [1 Nora Quill], spoke. => The founder, Nora Quill, spoke.
    [1 Acme] grew. [1 Acme Holdings] paid. => Acme Holdings grew. Acme Holdings paid.
    [1 The UN] met. [1 The United Nations] paid. => The United Nations met. The United Nations paid.
    [1 The treaty] held. [1 The Kyoto Treaty] ends. => The Kyoto Treaty held. The Kyoto Treaty ends.
    [1 The World Health Organization] ([1 WHO]) met. => The World Health Organization (WHO) met.
    [1 I] swam, said [1 Nora Quill]. => I swam, said Nora Quill.
""")
def test_names(linked, markup, ending):
    assert linked(markup)._.coref.resolved_text(names=True) == ending


def test_a_passage_that_cuts_a_contraction_keeps_the_pronoun(linked):
    doc = linked("[1 Oscar] is in. [1 He]'s tired.")
    assert doc._.coref.resolved_text(doc[4:5]) == "He"


def test_an_edit_has_offsets_in_the_doc_and_the_links_confidence(linked):
    doc = linked("[1 Oscar] is in. [1 He] sleeps.")
    (edit,) = doc._.coref.replacements(doc[4:])
    assert (edit.start_char, edit.end_char, edit.text, edit.confidence) == (13, 15, "Oscar", 0.9)


@pytest.mark.parametrize("merge", [merge_entities, merge_noun_chunks])
def test_merged_tokens(linked, merge):
    doc = merge(linked("[1 A storm] hit [2 New York]. We feared [1 it], but [2 it] survived."))
    assert doc._.coref.resolved_text().endswith("We feared the storm, but New York survived.")


def test_with_the_shipped_models(nlp):
    doc = nlp("Edith repaired the old radio. She sold it and bought a new one.")
    assert doc._.coref.resolved_text().endswith("Edith sold the old radio and bought a new radio.")


def test_inflection():
    assert list(map(singular_verb, ["try", "go", "fix", "say"])) == [
        "tries",
        "goes",
        "fixes",
        "says",
    ]
    nouns = ["hour", "unit", "egg", "MP", "uncle"]
    assert list(map(indefinite_article, nouns)) == ["an", "a", "an", "an", "an"]
    assert change_number("child", plural=True) == "children"
    assert change_number("trousers", plural=False) is None


PIECES = (
    "Alice|Tom Hale|the firm|A dog|two cats|my aunt|her|his|He|she|it|IT|They|them|their|'s|’d|'re|"
    'one|ones|own|and|of|all|saw|are|gave|said|red|.|,|?|"|(|-|\n|\n\n|é́|İ|🙂'
)
TEXTS = st.lists(
    st.tuples(st.sampled_from(PIECES.split("|")) | st.text(max_size=3), st.sampled_from("  \0")),
    max_size=40,
).map(lambda pairs: "".join(piece + gap.strip("\0") for piece, gap in pairs))


@given(TEXTS, st.integers(0, 20), st.integers(0, 40), st.booleans(), st.booleans())
def test_edits_are_ordered_and_inside_any_passage(nlp, text, start, length, minimal, names):
    doc, options = nlp(text), {"minimal": minimal, "names": names}
    span = doc[start : start + length]
    edits = doc._.coref.replacements(span, **options)
    if edits:
        inner = [offset for edit in edits for offset in (edit.start_char, edit.end_char)]
        assert all(a <= b for a, b in pairwise([span.start_char, *inner, span.end_char]))
    expected = apply_replacements(span.text, span.start_char, edits)
    assert doc._.coref.resolved_text(span, **options) == expected
    if len(span):
        span.as_doc(copy_user_data=True)._.coref.resolved_text(**options)
    merge_noun_chunks(doc)._.coref.resolved_text(**options)


def test_a_role_before_a_name_loses_the_capital_of_its_place(linked):
    doc = linked("[1 Singer Maria Lane] cancelled the tour. An injury kept [1 her] out.")
    assert doc._.coref.resolved_text().endswith("An injury kept singer Maria Lane out.")
