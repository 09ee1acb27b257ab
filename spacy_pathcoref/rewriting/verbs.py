"""The verbs that change with their subject: clitics, and those that agree in number."""

from spacy.tokens import Token

from ..syntax import grammar_words as words
from ..syntax import labels
from ..syntax.inflection import singular_verb
from .capitals import in_case_of
from .edits import Replacement, replace_tokens
from .neighbours import after, before, child, following, lower, tag, touches

SUBJECTS = tuple(labels.SUBJECT.split())

_MOST_CONJUNCTS = 12
_UNCHANGED = words.PAST_LOOKALIKES | {"be"}


def without_apostrophe(token: Token | None) -> str:
    return lower(token).lstrip("'’‘`´ʼ")


def clitic_of(pronoun: Token) -> Token | None:
    token = after(pronoun)
    return token if touches(pronoun, token) and without_apostrophe(token) in words.CLITICS else None


def full_form(clitic: Token) -> str:
    short = without_apostrophe(clitic)
    if short == "d" and lower(after(clitic)) in ("better", "best"):
        return "had"
    verb = next((t for t in following(clitic) if t.tag_ != "RB" and t.lower_ != "all"), None)
    if verb is not None:
        if short == "d" and (verb.tag_ in ("VBN", "VBD") or verb.lower_ in ("been", "had", "got")):
            return "had"
        if short == "s" and _is_perfect(verb, clitic):
            return "has"
    return words.CLITICS[short]


def _is_perfect(verb: Token, clitic: Token) -> bool:
    if verb.lower_ in words.ACTIVE_PARTICIPLES:
        return True
    if verb.tag_ not in ("VBN", "VBD") or verb.lower_ in words.NAMING_PARTICIPLES:
        return False
    # The parser calls most of them passive, so an object counts for more than its label.
    return child(verb, "dobj", "dative") is not None or clitic.dep_ == "aux"


def in_number(verb: str, *, plural: bool) -> str:
    """An auxiliary in the given number. Modals and "had" have one form."""
    return (words.PLURAL_VERBS if plural else words.SINGULAR_VERBS).get(verb, verb)


def is_subject(token: Token) -> bool:
    """Whether a verb agrees with it alone."""
    return token.dep_ in SUBJECTS and child(token, "conj") is None


def before_negation(token: Token) -> Token | None:
    """The word before it, looking past a "not": the "is" of "isn't it"."""
    previous = before(token)
    return before(previous) if lower(previous) in words.NEGATIONS else previous


def follows_clitic(token: Token) -> bool:
    """As in "Where's it gone?", whose verb cannot change its number."""
    previous = before(token)
    return tag(previous).startswith("VB") and not lower(previous)[0].isalpha()


def verb_edits(changes: list[tuple[Token, str]], confidence: float) -> list[Replacement]:
    return [replace_tokens(v, v, in_case_of(v, form), confidence) for v, form in changes]


def agreeing_verbs(subject: Token, last: Token, *, plural: bool) -> list[tuple[Token, str]]:
    """The verbs that must change if the subject takes that number, with their new forms.

    last: Where the subject's own edit ends. A clitic there has been spelt out already.
    """
    changes = []
    for verb in _finite_verbs(subject.head):
        form = in_number("are" if verb.lower_ == "am" else verb.lower_, plural=plural)
        is_auxiliary = form in words.AUXILIARIES and (form != "need" or verb.dep_ == "aux")
        if form == verb.lower_ and form.isalpha() and not is_auxiliary:
            if plural and verb.tag_ == "VBZ":
                form = verb.lemma_.lower() or form
            elif not plural and verb.tag_ in ("VBP", "VB") and form not in _UNCHANGED:
                form = singular_verb(form)
        if form != verb.lower_ and verb.i != last.i:
            changes.append((verb, form))
    return changes


def _finite_verbs(first: Token) -> list[Token]:
    """The finite word of the predicate, and of each one joined to it that shares its subject."""
    finite: list[Token] = []
    pending = [(first, False)]
    while pending and len(finite) < _MOST_CONJUNCTS:
        verb, may_be_infinitive = pending.pop()
        auxiliary = child(verb, "aux", "auxpass")
        if auxiliary is not None:
            finite.append(auxiliary)
            # In "they will come and help", "help" depends on "will" too.
            may_be_infinitive = tag(auxiliary) in ("MD", "TO") or auxiliary.lemma_ == "do"
        elif not may_be_infinitive or verb.lower_ in ("are", "were", "is", "was"):
            finite.append(verb)
        pending += [
            (other, may_be_infinitive or (verb.tag_ == "VBD" and other.tag_ == "VB"))
            for other in verb.rights
            if other.dep_ == "conj" and child(other, *SUBJECTS, "expl") is None
        ]
    return finite
