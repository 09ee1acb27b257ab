"""A pronoun stays where its replacement would say something false."""

import pytest

from spacy_pathcoref import PathcorefError, resolve_texts


def resolved(nlp, text, **options):
    return nlp(text)._.coref.resolved_text(**{"min_confidence": 0, **options})


def lines(table):
    return pytest.mark.parametrize("line", [line.strip() for line in table.strip().splitlines()])


@lines("""
    The nurses came. Replace "they" with a noun.
    The report is long. Do not write 'it' at the start.
    The report is long. Avoid "it is" in summaries.
    The report is long. The word it appears twice.
    The nurses came. Singular they is fine.
    The nurses came. My pronouns are they and them.
    The author came. Replace he with a name.
    The laptop is broken. Please ask IT for help.
    The printer broke. CALL IT SUPPORT NOW.
    The server crashed. Ask the it department.
    The film is scary. Stephen King wrote It in 1986.
    The maker says its unbreakable.
    The phone arrived and its a great phone.
    I bought this blender. Its working fine.
    I bought this blender, its good value for money.
    I like the kettle because its cheap plastic.
    The neighbours called. Their coming over tonight.
    The dog wagged it's tail.
""")
def test_lookalikes_stay(nlp, line):
    assert resolved(nlp, line) == line


@lines("""
    I like the kettle. Its lid is loose. => The kettle's lid is loose.
    I like the kettle and its shiny lid. => the kettle's shiny lid.
    THE BRIDGE IS WEAK. DO NOT CROSS IT. => DO NOT CROSS THE BRIDGE.
    The editor came. She changed "he" to "she". => The editor changed "he" to "she".
    ask marek because he has the keys => because marek has the keys
    i saw priya yesterday and she said hi => and priya said hi
    The firm closed the old mine and opened two new ones. => two new mines.
    The old monarch died and two new ones were crowned. => two new monarchs were crowned.
    I took a photo and then two better ones. => two better photos.
    Table 3 is short. Note that it lists the ports. => that Table 3 lists the ports.
""")
def test_replacements_are_worded_rightly(nlp, line):
    text, ending = line.split(" => ")
    assert resolved(nlp, text).endswith(ending)


@lines("""
    got this for my dog and he destroyed it in ten minutes. => my dog
    got these for my kids and they love them. => my kids
    Tom arrived. He relied on him. => Tom
    Tom arrived. He wanted to see him. => Tom
    I have a file. Please append it to it. => file
""")
def test_one_clause_does_not_get_a_referent_twice(nlp, line):
    text, referent = line.split(" => ")
    assert resolved(nlp, text).count(referent) <= 2


def test_a_pronoun_in_italics_may_be_only_mentioned(nlp):
    texts = ["The nurses came. Avoid *them* in a summary.", "The nurses came. *They* left."]
    mentioned, stressed = resolve_texts(nlp, texts, format="markdown")
    assert mentioned._.coref.replacements(min_confidence=0) == []
    assert stressed._.coref.resolved_text().endswith("*The nurses* left.")


def test_a_possessive_does_not_pass_over_its_subject_to_a_heading(nlp):
    text = "## New Contributors\n\n* [@kim](/kim) made their first contribution in May\n"
    (doc,) = resolve_texts(nlp, [text], format="markdown")
    assert "Contributors'" not in doc._.coref.resolved_text(min_confidence=0)


@lines("""
    Git 1.7.0 added a flag. Git is fast, and Git is free.
    Read the Scrapy Tutorial first. Scrapy is fast. Scrapy is free.
    The empty table is made first, and it is small. The table grows.
    Bizet is fast. Bizet is free. Bizet is new. We love Georges Bizet and his work. Bizet scales.
    Norvik is fast. Norvik is free. Norvik is new. Norvik Inc. makes it. Norvik scales.
    Common Table Expressions help. Most CTEs are short. Rows are added to the CTE.
    Sums are kept in PostgreSQL. The state is a number.
    Suppose Alice wants to send a message to her bank. Alice would like it to be private.
    Brian Luan wrote it, and he is proud. We also thank Brian May <brian@example.org>.
    There are two connections X and Y. X starts to read. Then Y comes along.
    Avoid Cygwin Perl here. Perl must be on the path.
    The Rust Embedded Tools Working Interest Group wrote a guide. Rust is safe.
    URL stands for UNIFORM RESOURCE LOCATORS here. The URL is long.
    The value is the calculated Mean Queue Length. The MQL is small.
""")
def test_names_does_not_lengthen_the_name_of_a_thing(nlp, line):
    doc = nlp(line)
    last = list(doc.sents)[-1]
    assert doc._.coref.resolved_text(last, names=True) == last.text


@pytest.mark.parametrize("ending", ["Ours is better than Quill's.", "Quill's now retired."])
def test_names_keeps_what_follows_the_name(nlp, ending):
    doc = nlp(f"Nora Quill builds boats. She is Irish. {ending}")
    assert doc._.coref.resolved_text(list(doc.sents)[-1], names=True).endswith(ending[-14:])


def test_names_leaves_a_heading_alone(nlp):
    page = "<p>Nora Quill builds boats. She is Irish.</p><h2>Quill at work</h2>"
    (doc,) = resolve_texts(nlp, [page], format="html")
    assert doc._.coref.chunks([(page.index("<h2>"), len(page))])[0].replacements == []


def test_the_readers_question_lends_no_phrase(nlp):
    text = "## How do I hide my package?\n\nMark it as private.\n"
    (doc,) = resolve_texts(nlp, [text], format="markdown")
    assert doc._.coref.pronouns[-1].referent.text == "my package"
    assert doc._.coref.resolved_text(min_confidence=0) == text


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("Both twins wore the same coat. It was red.", "The coat was red."),
        ("We use http daily. The new HTTP API is small. It is fast.", "The new HTTP API is fast."),
    ],
)
def test_a_copied_phrase_fits_its_new_place(nlp, text, ending):
    assert nlp(text)._.coref.resolved_text(min_confidence=0).endswith(ending)


def test_doubtful_replacements_are_left_out_by_default(nlp):
    doc = nlp("Nora lost her hat. Oscar found his cap.")
    doc[2]._.coref_data["pronoun"]["confidence"] = 0.49
    doc[7]._.coref_data["pronoun"]["confidence"] = 0.5
    assert doc._.coref.resolved_text() == "Nora lost her hat. Oscar found Oscar's cap."
    assert doc._.coref.resolved_text(min_confidence=0).startswith("Nora lost Nora's hat.")


@pytest.mark.parametrize("value", [-0.1, 50, "0.5", float("nan")])
def test_a_confidence_is_a_probability(nlp, value):
    with pytest.raises(PathcorefError, match="from 0 to 1"):
        resolved(nlp, "Nora lost her hat.", min_confidence=value)


@pytest.mark.parametrize("marks", ['""', "“”", "‘’"])
def test_quotations_can_stay_as_they_were_said(nlp, marks):
    said = f"{marks[0]}He lied to the board,{marks[1]}"
    text = f"Tom Hart resigned. {said} Ann Lee said. She was angry."
    assert resolved(nlp, text, quotes=False) == text.replace("She", "Ann Lee")
    assert said not in resolved(nlp, text)
