"""The tags, dependency labels and entity types of spaCy's English pipelines, as small codes."""

from functools import cache

import numpy as np
from spacy.strings import get_string_id

from .hashing import find


class Scheme:
    """Numbers labels from 1, with 0 for any other. Stored keys hold the numbers: only append."""

    def __init__(self, names: str, aliases: dict[str, str] | None = None) -> None:
        self.names = ["", *names.split()]
        codes = {name: code for code, name in enumerate(self.names)}
        codes |= {alias: codes[name] for alias, name in (aliases or {}).items()}
        pairs = sorted((get_string_id(name), code) for name, code in codes.items())
        self._ids = np.array([string_id for string_id, _ in pairs], dtype=np.uint64)
        self._codes = np.array([code for _, code in pairs] + [0])
        self.among = cache(self._among)

    def encode(self, string_ids: np.ndarray) -> np.ndarray:
        return self._codes[find(self._ids, string_ids)]

    def _among(self, names: str) -> np.ndarray:
        """A table from code to whether it is one of the names, which spaces separate."""
        table = np.zeros(len(self.names), dtype=bool)
        table[[self.names.index(name) for name in names.split()]] = True
        return table


TAGS = Scheme(
    "NN NNS NNP NNPS PRP PRP$ VB VBD VBG VBN VBP VBZ MD JJ JJR JJS RB RBR RBS RP IN TO DT PDT CD "
    "CC POS EX WDT WP WP$ WRB UH FW $ '' `` , . : -LRB- -RRB- HYPH NFP SYM LS XX ADD AFX _SP"
)
DEPS = Scheme(
    "ROOT nsubj nsubjpass dobj dative pobj poss attr appos conj compound nmod npadvmod oprd acomp "
    "amod nummod det predet quantmod case cc preconj prep agent pcomp prt advmod neg aux auxpass "
    "mark ccomp xcomp advcl acl relcl csubj csubjpass expl parataxis intj meta dep punct",
    {
        "root": "ROOT",
        "obj": "dobj",
        "iobj": "dative",
        "nsubj:pass": "nsubjpass",
        "nmod:poss": "poss",
        "acl:relcl": "relcl",
    },
)
ENTITIES = Scheme(
    "PERSON ORG GPE LOC FAC NORP PRODUCT EVENT WORK_OF_ART LAW LANGUAGE "
    "DATE TIME PERCENT MONEY QUANTITY ORDINAL CARDINAL",
    {"PER": "PERSON"},
)

NOUN = "NN NNS NNP NNPS"
PROPER = "NNP NNPS"
PLURAL = "NNS NNPS"
VERB = "VB VBD VBG VBN VBP VBZ MD"
ADJECTIVE = "JJ JJR JJS"
PUNCTUATION = "'' `` , . : -LRB- -RRB- HYPH NFP _SP"
SUBJECT = "nsubj nsubjpass"
AUXILIARY = "aux auxpass"
ARGUMENT = "nsubj nsubjpass dobj dative pobj poss attr"
PREMODIFIER = "det predet poss amod compound nmod nummod quantmod"
NAMED = "PERSON ORG GPE LOC FAC NORP PRODUCT EVENT WORK_OF_ART LAW LANGUAGE"
PLACE = "GPE LOC FAC"

_CATEGORIES = {
    "NOUN": NOUN,
    "PRON": "PRP PRP$ WP WDT WP$ EX",
    "VERB": VERB,
    "ADJ": ADJECTIVE,
    "ADV": "RB RBR RBS WRB RP",
    "PREP": "IN TO",
    "NUM": "CD",
    "DET": "DT PDT",
}
CATEGORIES = [*_CATEGORIES, "OTHER"]
CATEGORY_OF_TAG = np.select(
    [TAGS.among(tags) for tags in _CATEGORIES.values()], range(len(_CATEGORIES)), len(_CATEGORIES)
)
