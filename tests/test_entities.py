"""Which names and descriptions are one entity, what it is called, and how sure that is."""

import pytest
from pipeline_helpers import ours

from spacy_pathcoref import resolve_texts


def entity(doc, word):
    """Of the word's last use, or of its nth as in "Hale#1"."""
    text, _, nth = word.partition("#")
    return doc._.coref.entity_of([t for t in doc if t.text == text][int(nth or 0) - 1])


def rows(table):
    parts = [line.strip().split(" | ") for line in table.strip().splitlines()]
    return pytest.mark.parametrize(("text", "first", "second"), parts)


@rows("""
    Ruth Okafor opened a clinic. Okafor works late. | Ruth | Okafor
    Ruth Okafor opened a clinic. Dr. Okafor works late. | Ruth | Okafor
    Margaret came home. "Shut the door, Maggie," said Tom. Maggie obeyed. | Margaret | Maggie
    The Norland Steel Works (NSW) closed. NSW had lost money. | Works | NSW
    Dalby Foods cut 300 jobs. The company blamed the weather. | Foods | company
    Lisbon hosted the final. The city was full of fans. | Lisbon | city
    Ivan Petrov scored twice. The 24-year-old striker was then injured. | Petrov | striker
    They adopted a terrier named Biscuit. | terrier | Biscuit
    The baker, Ruth Okafor, left early. | baker | Okafor
    We visited Ghent and Bruges. The former was quieter. | Ghent | former
    We visited Ghent and Bruges. The latter was crowded. | Bruges | latter
""")
def test_joined(nlp, text, first, second):
    doc = nlp(text)
    assert entity(doc, first) is not None and entity(doc, first) == entity(doc, second)


@rows("""
    Mr. Hale left. Mrs. Hale stayed. | Hale#1 | Hale#2
    Miss Hale left. Mrs. Hale stayed. | Hale#1 | Hale#2
    Peter Hale left. Thomas Hale stayed. | Hale#1 | Hale#2
    Elizabeth I died in 1603. Elizabeth II was crowned in 1953. | Elizabeth#1 | Elizabeth#2
    Mr. and Mrs. Lund came. Mr. Lund sat down. | Lund#1 | Lund#2
    Dalby plans to grow. Dalby chairman Peter Hale said so. | Dalby#1 | Hale
    The red Toyota hit the blue Toyota. | Toyota#1 | Toyota#2
    Ida Brandt (4 May 1901) was a painter. She lived in Oslo. | Brandt | May
    Mr. Cole rode off. Miss Cole waved. Then Laura Cole went in. | Cole#1 | Cole#2
""")
def test_kept_apart(nlp, text, first, second):
    doc = nlp(text)
    assert entity(doc, first) is not None and entity(doc, first) != entity(doc, second)


def test_a_late_full_name_does_not_merge_two_people(nlp):
    scene = "Mrs. Ashby scolded Kate, and Kate laughed at Mrs. Ashby. " * 12
    doc = nlp(scene + "So Miss Kate Ashby left home.")
    assert entity(doc, "Kate#1") == entity(doc, "Kate#24") != entity(doc, "Ashby#1")


def test_names_are_not_joined_across_the_docs_of_a_batch(nlp):
    _, doc = nlp.pipe(["Ruth Okafor left.", "Okafor stayed."])
    assert [(each.name, each.confidences) for each in doc._.coref.entities] == [("Okafor", [1.0])]


def test_entities_are_the_chains_and_then_those_named_once(nlp):
    doc = nlp("In Oslo, Ruth Okafor met a friend. Okafor was late.")
    coref = doc._.coref
    assert [(each.id, each.name) for each in coref.entities] == [(0, "Ruth Okafor"), (1, "Oslo")]
    assert coref.chains == coref.entities[:1]
    assert (coref.chain_of(doc[1]), coref.entity_of(doc[1:2])) == (None, coref.entities[1])
    assert coref.entities[0].aliases == ["Ruth Okafor", "Okafor"]
    assert [row["name"] for row in coref.to_json()["entities"]] == ["Ruth Okafor", "Oslo"]


@pytest.mark.parametrize(
    ("text", "word", "name"),
    [
        ("Dalby chairman Peter Hale resigned. He was tired.", "He", "Peter Hale"),
        ('Stone bowed. "Never"--cried Stone, and he left.', "he", "Stone"),
        ("Peter\nHale resigned. He was tired.", "He", "Peter Hale"),
        ("A man came in. He sat down.", "He", None),
    ],
)
def test_a_name_is_clean(nlp, text, word, name):
    assert entity(nlp(text), word).name == name


def test_a_phrase_is_not_cut_between_two_titles(nlp):
    doc = nlp("The son of Mr. and Mrs. Lowe came in. He sat down.")
    assert doc._.coref.pronouns[0].referent.text == "The son of Mr. and Mrs. Lowe"


def test_gender_and_label_come_from_all_mentions(nlp):
    doc = nlp('Florence laughed. She sat down. "I am tired," said Florence.')
    assert (entity(doc, "Florence").gender, entity(doc, "Florence").label) == ("fem", "PERSON")


def test_a_name_in_code_is_given_as_it_is_written(nlp):
    (doc,) = resolve_texts(
        nlp, ["We call `json.load` here. Then `json.load` returns."], format="markdown"
    )
    assert {(each.name, *each.aliases) for each in doc._.coref.entities} == {("json.load",) * 2}


NEWS = "Dalby Foods cut 300 jobs. The company blamed the weather. It will close a plant."


def test_an_edit_has_the_joint_confidence_of_its_links(nlp):
    coref = nlp(NEWS)._.coref
    (chain,), (pronoun,) = coref.chains, coref.pronouns
    sure, description, joint = chain.confidences
    assert pronoun.referent.text == "The company"
    assert (
        sure == 1 > description > joint == pytest.approx(description * pronoun.confidence, abs=1e-3)
    )
    (edit,) = coref.replacements(names=True)
    assert (edit.text, edit.confidence) == ("Dalby Foods", pytest.approx(joint, abs=1e-3))
    (edit,) = coref.replacements(list(coref.doc.sents)[1], names=True)
    assert (edit.text, edit.confidence) == ("Dalby Foods", description)
    between = (joint + pronoun.confidence) / 2
    assert [e.text for e in coref.replacements(names=True, min_confidence=between)] == [
        "The company"
    ]


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("Tom founded Apex Inc. in 1990 and later sold it.", " sold Apex Inc."),
        ("The winner stood up. He was Tom Hale.", ". The winner was Tom Hale."),
        (
            "Dalby chairman Peter Hale quit. The 61-year-old left, and he wept.",
            "and Peter Hale wept.",
        ),
    ],
)
def test_a_name_is_written_so_that_it_fits(nlp, text, ending):
    assert nlp(text)._.coref.resolved_text(names=True).endswith(ending)


def test_the_threshold_holds_for_names_and_descriptions(parser):
    coref = ours(parser, threshold=1.0)(parser(NEWS + " Dalby is hiring."))._.coref
    assert coref.chains == [] and [each.name for each in coref.entities] == ["Dalby Foods", "Dalby"]


def test_the_paper_model_has_the_same_entities(parser):
    doc = ours(parser, model="paper")(parser(NEWS))
    assert entity(doc, "company").name == "Dalby Foods"


@pytest.mark.parametrize(
    "text",
    [
        "Brix 4 is a toolkit. You may also build without Brix.",
        "Lumo's parser is quick. Many people now write Lumo.",
        "The option is the atom utf8. A file may be opened with utf8.",
        "We ship OpenBase KVDB. Large files go into KVDB.",
    ],
)
def test_a_manuals_name_is_not_lengthened(nlp, text):
    doc = nlp(text)
    last = list(doc.sents)[-1]
    assert doc._.coref.resolved_text(last, names=True, min_confidence=0) == last.text


def test_a_name_is_not_written_with_half_of_its_title(nlp):
    doc = nlp("Former Deputy Transport Minister Ola Berg spoke on Monday. Berg wants new roads.")
    assert doc._.coref.resolved_text(list(doc.sents)[1], names=True) == "Ola Berg wants new roads."


LIFE = (
    "{name} (3 May 1871 – 9 June 1940) was an English engineer.\n\n{surname} was born in Derby. "
    "{relative} {surname} kept a shop there. {surname} went to school in Leeds. In 1893 {surname} "
    "joined a railway company. {surname} designed bridges and canals. {surname} married in 1901. "
    "After the war {surname} advised the government. {surname} wrote two books.\n\n{surname} "
    "retired in 1931. {pronoun} died in Bath."
)


@pytest.mark.parametrize(
    ("name", "relative", "pronoun"),
    [("Irene Louise Voss", "Greta", "She"), ("Paul Henry Dunmore", "Walter", "He")],
)
def test_a_biographys_surname_stays_with_its_subject(nlp, name, relative, pronoun):
    surname = name.split()[-1]
    doc = nlp(LIFE.format(name=name, surname=surname, relative=relative, pronoun=pronoun))
    assert entity(doc, surname).name == name
    assert doc._.coref.chunks(doc.sents)[-1].resolved_text == f"{name} died in Bath."
