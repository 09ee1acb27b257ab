"""Puts a party's name in the place of I and you, and makes the verbs fit it."""

from spacy.tokens import Span, Token

from ..layout.names import in_spoken_order
from ..records.views import Pronoun
from ..syntax import grammar_words as words
from ..syntax import lexicon
from ..syntax.turns import is_role
from .capitals import in_case_of, is_shouted, opens_sentence
from .context import RewritingContext
from .edits import Replacement, replace_tokens
from .lookalikes import is_mentioned
from .neighbours import (
    after,
    before,
    child,
    following,
    is_hyphenated,
    lineage,
    lower,
    same_sentence,
    tag,
    touches,
)
from .verbs import (
    agreeing_verbs,
    before_negation,
    full_form,
    in_number,
    is_subject,
    verb_edits,
    without_apostrophe,
)

_SUBJECT_FORMS = ("i", "you")
_LOOSE = ("conj", "dep", "advcl", "parataxis")
_IN_THIRD_PERSON = {"am": "is", "m": "is"}


def is_party(record: Pronoun) -> bool:
    group = lexicon.GROUP_OF.get(record.token.lower_)
    return record.kind == "deictic" and group in (lexicon.SPEAKER, lexicon.ADDRESSEE)


def party_name(record: Pronoun, context: RewritingContext) -> str | None:
    """As in the middle of a sentence. None for a label that no sentence can hold, such as "A"."""
    if (referent := record.referent) is None:
        return None
    chain = context.chain(referent)
    own = context.markup.plain_words(referent.start_char, referent.end_char).lstrip("@")
    full = None if chain is None else context.name(chain)
    own = own.partition(" (")[0]
    # A label is written as its speaker chose. A name of address may be short for a fuller one.
    is_label = context.turns.is_label(referent.start_char)
    name = full if full and not is_label and not is_role(full) else own
    if context.markup.has_code(referent.start_char, referent.end_char):
        return None
    if not is_role(name):
        return in_spoken_order(name) if is_label or full else _described(referent, name)
    if len(name.strip(".")) == 1 or name.lower() in (*lexicon.GROUP_OF, "question", "answer"):
        return None
    is_numbered = " " in name.lower().removeprefix("the ") or not name[-1].isalpha()
    return name if is_numbered else f"the {name.lower().removeprefix('the ')}".replace(" ai", " AI")


def _described(referent: Span, text: str) -> str | None:
    """ "The captain" will do, but not "my dear" or "sir"."""
    if referent[0].lower_ == "the":
        return text[0].lower() + text[1:]
    is_word = len(referent) == 1 and text.lower() not in lexicon.TITLES | words.PERSON_NOUNS
    return text if is_word else None


def party_edits(record: Pronoun, context: RewritingContext) -> list[Replacement]:
    """The pronoun's edit, then those of its verbs. Empty if no name fits there."""
    token, confidence = record.token, record.confidence
    if (name := party_name(record, context)) is None or _must_stay(record):
        return []
    if token.lower_ in words.POSSESSIVES:
        return [
            replace_tokens(
                token, token, _in_place(token, f"{name}{context.apostrophe}s"), confidence
            )
        ]
    last, clitic = token, after(token)
    if clitic is not None and touches(token, clitic) and clitic.text[-1].isalpha():
        short = without_apostrophe(clitic)
        if short not in (*words.CLITICS, *_IN_THIRD_PERSON):
            return []
        if touches(clitic, after(clitic)) and without_apostrophe(after(clitic)) in words.CLITICS:
            return []
        verb = _IN_THIRD_PERSON.get(short) or in_number(full_form(clitic), plural=False)
        last, name = clitic, f"{name} {verb}"
    edits = [replace_tokens(token, last, _in_place(token, name), confidence)]
    if token.lower_ not in _SUBJECT_FORMS:
        return edits
    if lower(clitic) == "and" or (lower(before(token)) == "and" and token.dep_ == "conj"):
        return edits
    if not is_subject(token):
        # A subject that the parser missed still has a verb, and we cannot find it.
        is_object = token.lower_ == "you" and token.dep_ in ("dobj", "pobj", "dative", "attr")
        is_object &= lower(before(token)) not in words.SINGULAR_VERBS  # "Neither do you"
        return edits if is_object and tag(clitic) not in ("VBP", "VB") else []
    if _is_bare_infinitive(token):
        return edits
    if (verbs := _third_person_verbs(token, last)) is None:
        return []
    return edits + verb_edits(verbs, confidence)


def _third_person_verbs(subject: Token, last: Token) -> list[tuple[Token, str]] | None:
    """None if some verb may share the subject, and we cannot tell whether it must change."""
    changes = {verb.i: (verb, form) for verb, form in agreeing_verbs(subject, last, plural=False)}
    left = before_negation(subject)
    if left is not None and left.i not in changes and same_sentence(left, subject):
        if without_apostrophe(left) in ("re", "ve"):
            return None
        if left.lower_ in words.SINGULAR_VERBS and child(left, "nsubj") in (None, subject):
            changes[left.i] = left, words.SINGULAR_VERBS[left.lower_]
    if not subject.head.tag_.startswith(("VB", "MD")):
        return None
    for verb in following(subject):
        if verb.i not in changes and verb.i != last.i and _may_need_change(verb, subject):
            return None
    return list(changes.values())


def _may_need_change(verb: Token, subject: Token) -> bool:
    if verb.tag_ not in ("VB", "VBP") or verb.dep_ in ("aux", "auxpass", "xcomp", "ccomp", "relcl"):
        return verb.dep_ == "aux" and verb.tag_ == "VBP" and _shares(verb.head, subject)
    has_auxiliary = any(child(each, "aux") is not None for each in _joined_to(verb))
    return _shares(verb, subject) and (verb.tag_ == "VBP" or not has_auxiliary)


def _joined_to(verb: Token) -> list[Token]:
    """The verb, and those that it is coordinated after."""
    chain = lineage(verb)
    return chain[: next((n for n, each in enumerate(chain, 1) if each.dep_ not in _LOOSE), None)]


def _shares(verb: Token, subject: Token) -> bool:
    owners = (child(each, "nsubj", "nsubjpass", "expl") for each in _joined_to(verb))
    return next((owner for owner in owners if owner is not None), None) == subject


def _in_place(pronoun: Token, text: str) -> str:
    """A label in lower case keeps it, as its speaker spells it."""
    return in_case_of(pronoun, text) if text.startswith("the ") else text


def _is_bare_infinitive(subject: Token) -> bool:
    """As in "let you know" and "saw you leave"."""
    previous = before(subject)
    if subject.lower_ != "you" or previous is None or subject.head.tag_ != "VB":
        return False
    return previous.lemma_ in words.PERCEPTION_VERBS | {"let", "make", "help", "have"}


def _must_stay(record: Pronoun) -> bool:
    token = record.token
    left, right = before(token), after(token)
    if token.lower_ in lexicon.REFLEXIVES or is_hyphenated(token) or is_mentioned(token):
        return True
    if (lower(left), token.lower_) in words.FORMULAS or _is_aside(token):
        return True
    if token.lower_ == "you" and lower(right) in lexicon.TO_SEVERAL | words.NUMBER_WORDS:
        return True
    if token.lower_ == "yours" and (token.is_sent_start or lower(left) in ("sincerely", "truly")):
        return tag(right) not in ("VBZ", "VBD", "VBP", "MD")
    if "ai" in (lower(left), lower(before(left))) or lower(right) in words.HONORIFICS | {
        "pardon",
        "honor",
        "honour",
    }:
        return True
    if token.lower_ in _SUBJECT_FORMS and (
        lower(right) in words.COLLOQUIAL or tag(right) in ("JJ", "NN")
    ):
        return lower(right) != "got" or lower(after(right)) == "ta"
    if (lower(left), token.lower_) == ("see", "you") and left is not None and left.is_sent_start:
        return True
    if (lower(before(left)), lower(left)) == ("like", ",") or lower(after(right)) == "welcome":
        return True
    return _is_in_title(token) or _names_itself(record) or _has_fixed_partner(token)


def _is_in_title(token: Token) -> bool:
    """As in "Elizabeth I" and "Lean On Me", or among capitals, where the parse is not sure."""
    left, right = before(token), after(token)
    if token.ent_type_ or (is_shouted(token) and (right is None or not right.is_lower)):
        return True
    if token.text == "I":
        return (
            left is not None
            and left.ent_type_ == "PERSON"
            and not token.is_sent_start
            and left.is_title
            and tag(right) != "VBP"
        )
    return not token.is_lower and (
        not opens_sentence(token) or (right is not None and right.is_title and tag(right) == "IN")
    )


def _is_aside(token: Token) -> bool:
    """ "You know," and "I mean,"."""
    verb = after(token)
    if (token.lower_, lower(verb)) not in words.ASIDES:
        return False
    opens = token.is_sent_start or tag(before(token)) in (",", ":", "UH", "CC", "RB", "")
    return opens and tag(after(verb)) in (",", ".", ":", "")


def _names_itself(record: Pronoun) -> bool:
    """It would say "Ann is Ann", or "Ann, Ann Lee, declares"."""
    token, referent = record.token, record.referent
    if referent is None:
        return False
    owner = token.head if token.dep_ == "poss" else token
    if owner.lower_ == "name" or (lower(after(token)) == "," and referent.start == token.i + 2):
        return True
    predicates = (child(owner.head, "attr", "oprd", "acomp"), child(token, "appos"))
    own = {word.lower_ for word in referent}
    return owner is token and any(word is not None and word.lower_ in own for word in predicates)


def _has_fixed_partner(token: Token) -> bool:
    """Whether its sentence has a "myself" or a "don't you?", which no name can replace."""
    if token.lower_ in words.POSSESSIVES:
        return False
    group = lexicon.GROUP_OF[token.lower_]
    near = token.doc[max(token.i - 30, 0) : token.i + 30]
    return any(
        lexicon.GROUP_OF.get(word.lower_) == group
        and (word.lower_ in lexicon.REFLEXIVES or _is_tag(word))
        and same_sentence(word, token)
        for word in near
    )


def _is_tag(pronoun: Token) -> bool:
    verb = before_negation(pronoun)
    is_auxiliary = lower(verb) in words.AUXILIARIES | {"am"}
    return is_auxiliary and lower(before(verb)) == "," and tag(after(pronoun)) in (".", "")
