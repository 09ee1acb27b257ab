"""Parses that have all that the components read, but not in the form that they learned from."""

import re

from spacy.attrs import DEP, ENT_TYPE, ORTH, TAG
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ..word_sets import word_set
from . import lexicon

# None of these is a label of spaCy's English pipelines.
_UNIVERSAL = frozenset(
    map(
        get_string_id,
        word_set(
            "obj iobj obl cop flat fixed nmod:poss nmod:tmod nmod:npmod nmod:unmarked nsubj:pass "
            "csubj:pass aux:pass acl:relcl compound:prt det:predet cc:preconj obl:agent obl:tmod "
            "obl:npmod obl:unmarked vocative discourse"
        ),
    )
)
_FILLER = get_string_id("_SP")
_POSSESSOR = re.compile(r"\w['’]s \w")

UNIVERSAL_LABELS = (
    "spacy-pathcoref got a parse with Universal Dependencies labels, such as obj, obl or "
    "nmod:poss, so many answers will be wrong. Parse with the labels of spaCy's English pipelines "
    "(dobj, pobj, poss), as en_core_web_sm does."
)
MERGED_PHRASES = (
    'spacy-pathcoref got noun phrases that are merged into single tokens, such as "her car", so '
    "it will miss the anaphors in them and many answers will be wrong. Put merge_noun_chunks "
    "after its components, or leave it out."
)


def misfits(doc: Doc) -> list[str]:
    """What is wrong with the parse, as messages for the user."""
    deps, words, entities, tags = doc.to_array([DEP, ORTH, ENT_TYPE, TAG]).T
    found = [] if _UNIVERSAL.isdisjoint(deps.tolist()) else [UNIVERSAL_LABELS]
    # A merged entity, such as "the United States", does no harm.
    strings, plain = doc.vocab.strings, words[(entities == 0) & (tags != _FILLER)].tolist()
    forms = (strings[word] for word in set[int](plain))
    if any(_is_phrase(form) for form in forms if " " in form):
        found.append(MERGED_PHRASES)
    return found


def _is_phrase(form: str) -> bool:
    """Other tokens with spaces are markup, or terms that a user keeps whole on purpose."""
    if not form[0].isalnum():
        return False
    opener = form.partition(" ")[0].lower()
    return opener in lexicon.PHRASE_OPENERS or bool(_POSSESSOR.search(form))
