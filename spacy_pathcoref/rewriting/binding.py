"""The words of a clause that cannot stand for one thing, since that would take a reflexive."""

from itertools import islice

from spacy.tokens import Token

from .neighbours import child, lineage

_SUBJECTS = ("nsubj", "nsubjpass")
_OBJECTS = ("dobj", "dative")
_MOST_DEPENDENTS = 20


def fellow_arguments(pronoun: Token) -> list[Token]:
    """The other subject and objects of its verb, or of those that share its place as subject."""
    verb = pronoun.head.head if pronoun.dep_ == "pobj" else pronoun.head
    verbs = [verb]
    if pronoun.dep_ in _SUBJECTS:
        for known in islice(verbs, _MOST_DEPENDENTS):
            verbs += [v for v in islice(known.rights, _MOST_DEPENDENTS) if _shares_subject(v)]
    arguments = {word.i: word for each in verbs for word in _arguments(each)}
    return list(arguments.values()) if arguments.pop(pronoun.i, None) is not None else []


def _shares_subject(verb: Token) -> bool:
    if child(verb, *_SUBJECTS) is not None:
        return False
    return verb.dep_ == "conj" or (verb.dep_ == "xcomp" and child(verb.head, "dobj") is None)


def _arguments(verb: Token) -> list[Token]:
    if not verb.tag_.startswith("VB") or verb.lemma_ == "be":
        return []
    owner = next((above for above in lineage(verb) if not _shares_subject(above)), verb)
    found = [child(owner, *_SUBJECTS)]
    for word in islice(verb.children, _MOST_DEPENDENTS):
        # "She drew him to her" needs no reflexive, but "he spoke to him" would.
        addresses = word.lower_ in ("to", "at", "for", "with") and child(verb, "dobj") is None
        if (
            word.dep_ in ("agent", "dative")
            and word.tag_ == "IN"
            or (word.dep_ == "prep" and addresses)
        ):
            found.append(child(word, "pobj"))
        elif word.dep_ in _OBJECTS:
            found.append(word)
    return [word for word in found if word is not None]
