"""The labels that a biography's surnames give."""

from spacy_pathcoref.corpora.biographies import SUBJECT, biography

LIFE = (
    'Ada Mary "Addie" Hale (1815 – 1852) was a chemist. She taught. When Hale was ten, her '
    "father, Thomas Hale, died. She nursed Mrs. Hale. Hale married late, and she kept her name. "
    "Addie Hale founded the Hale prize. Mary Hale won it. Hale's notes survive. She and Hale "
    "Street are forgotten. Hale died in Bath."
)


def test_a_lone_surname_is_the_subject_and_a_doubtful_name_has_no_label():
    labels = [(LIFE[m.start : m.end], m.chain) for m in biography("life", LIFE).mentions]
    assert labels == [
        ('Ada Mary "Addie" Hale', SUBJECT),
        ("Hale", SUBJECT),
        ("Thomas Hale", "Thomas"),
        ("Hale", SUBJECT),
        ("Addie Hale", SUBJECT),
        ("Hale", SUBJECT),
        ("Hale", SUBJECT),
    ]


def test_a_firm_has_no_biography():
    assert biography("firm", "Dalby Foods (1900 – 1950) was a firm. " + "Foods grew. " * 9) is None
