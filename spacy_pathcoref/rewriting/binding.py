"""The words of a clause that cannot stand for one thing, since that would take a reflexive."""

from itertools import islice

from spacy.tokens import Token

from ..records.views import Pronoun
from ..syntax import grammar_words as words
from ..syntax import lexicon
from .lookalikes import is_lookalike
from .neighbours import child, lineage
from .options import MIN_CONFIDENCE
from .verbs import SUBJECTS

_OBJECTS = ("dobj", "dative")
_MOST_DEPENDENTS = 20


def fellow_arguments(pronoun: Token) -> list[Token]:
    """The other subject and objects of its verb, or of those that share its place as subject."""
    verb = pronoun.head.head if pronoun.dep_ == "pobj" else pronoun.head
    verbs = [verb]
    if pronoun.dep_ in SUBJECTS:
        for known in islice(verbs, _MOST_DEPENDENTS):
            verbs += [v for v in islice(known.rights, _MOST_DEPENDENTS) if _shares_subject(v)]
    arguments = {word.i: word for each in verbs for word in _arguments(each)}
    is_argument = arguments.pop(pronoun.i, None) is not None
    return [*(arguments.values() if is_argument else ()), *_other_objects(pronoun, verb)]


def contests(rival: Pronoun, pronoun: Pronoun) -> bool:
    """Whether the rival, if it has the same referent, casts doubt on the pronoun's link."""
    if rival.token.lower_ in lexicon.REFLEXIVES or is_lookalike(rival.token):
        return False
    # In "he destroyed it", what can be "he" is the one that acts.
    yields = rival.token.lower_ == "it" and pronoun.token.lower_ in ("he", "she")
    return rival.confidence >= MIN_CONFIDENCE and not yields


def _shares_subject(verb: Token) -> bool:
    if child(verb, *SUBJECTS) is not None:
        return False
    return verb.dep_ == "conj" or (verb.dep_ == "xcomp" and child(verb.head, "dobj") is None)


def _arguments(verb: Token) -> list[Token]:
    if not verb.tag_.startswith("VB") or verb.lemma_ == "be":
        return []
    owner = next((above for above in lineage(verb) if not _shares_subject(above)), verb)
    found = [child(owner, *SUBJECTS)]
    for word in islice(verb.children, _MOST_DEPENDENTS):
        if _leads_to_argument(word, verb):
            found.append(child(word, "pobj"))
        elif word.dep_ in _OBJECTS:
            found.append(word)
    return [word for word in found if word is not None]


def _leads_to_argument(word: Token, verb: Token) -> bool:
    if word.dep_ != "prep":
        return word.dep_ in ("agent", "dative") and word.tag_ == "IN"
    # "He spoke to him" takes a reflexive, unlike "he looked behind him" and "he took it with him".
    return word.lower_ in words.ARGUMENT_PREPOSITIONS and child(verb, "dobj") is None


def _other_objects(pronoun: Token, verb: Token) -> list[Token]:
    """No thing is passed to, or put beside, the very thing."""
    if pronoun.dep_ == "pobj":
        found = [child(verb, "dobj")]
    elif pronoun.dep_ == "dobj":
        prepositions = (w for w in islice(verb.rights, _MOST_DEPENDENTS) if w.dep_ == "prep")
        found = [child(word, "pobj") for word in prepositions]
    else:
        found = []
    return [word for word in found if word is not None]
