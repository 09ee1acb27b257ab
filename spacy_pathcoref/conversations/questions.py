"""Mends the parse of short questions, whose subjects a parser of prose often misses.

It is one subject in twelve, and the subject is most often the topic: "How does rent control work?"
"""

from itertools import takewhile

import numpy as np
from spacy.tokens import Span, Token

from ..syntax import lexicon
from ..syntax.hashing import hash_words
from ..syntax.relations import slot_key
from ..tables.association import Association
from ..word_sets import word_set

_ASKING = word_set("what who where how why when")
_BEFORE_AUXILIARY = _ASKING | word_set("and so but long much many often old big far well")
_BE = word_set("is are was were 's ’s")
_DO = word_set("do does did can could should will would")
_OPENERS = word_set("the a an my your our that this")
_IN_PHRASE = word_set("- 's ’s ' ’")
_ENDS_PHRASE = (
    lexicon.PHRASE_BREAKS
    | lexicon.PHRASE_OPENERS
    | lexicon.GROUP_OF.keys()
    | word_set(
        "and or so as not n't there still also ever really more most too very like about if "
        "any some many much all other"
    )
)
_LONGEST = 6  # words of a subject


def mend_question(sentence: Span, association: Association) -> None:
    words = [token for token in sentence if not token.is_space]
    for many, noun in ((word, word.head) for word in words if word.lower_ in ("many", "much")):
        is_modifier = noun.i > many.i > sentence.start and many.nbor().tag_.startswith(("NN", "JJ"))
        is_modifier = is_modifier and not many.nbor(-1).is_ancestor(noun)
        if is_modifier and many.nbor(-1).lower_ in ("how", "so"):
            for word in (many.nbor(-1), many):  # so that the phrase can be named without them
                word.head, word.dep_ = noun, "advmod"
    named = [word for word in words if not word.is_punct][-2:]
    if (
        len(named) == 2
        and named[0].lower_ == "about"
        and not (named[1].is_stop or named[1].like_num)
    ):
        _make_noun(named[1], named[0], "pobj")  # "Tell me about permafrost."
    at = len(list(takewhile(lambda word: word.lower_ in _BEFORE_AUXILIARY, words[:-1])))
    if not words or words[at].lower_ not in _BE | _DO:
        return
    run = _run_of_words(words[at + 1 :])
    rest = words[at + 1 + len(run) :]
    if words[at].lower_ in _DO:
        subject, verb = _before_verb(run, association)
    else:
        opening = "what" if at > 1 and words[at - 2].lower_ == "how" else words[0].lower_
        subject, verb = _before_predicate(run, rest, opening), words[at]
    if verb is not None and subject and subject[-1].text[-1].isalnum():
        if not _is_sound(subject):
            _attach(subject, verb, words[: at + 1], words)
        in_names = (word for word in (*words[: at + 1], verb) if word.ent_type_)
        for name in {name for word in in_names for name in sentence.ents if word in name}:
            sentence.doc.set_ents([], outside=[name], default="unmodified")


def _run_of_words(words: list[Token]) -> list[Token]:
    """The subject and the words that follow it, up to the first that cannot be part of one."""
    opener = words[:1] if words and words[0].lower_ in _OPENERS else []

    def may_belong(word: Token) -> bool:
        is_word = word.text[0].isalnum() and word.lower_ not in _ENDS_PHRASE
        is_word &= word.tag_ not in ("IN", "TO", "CC", "WDT", "WP", "WRB", "EX") or not word.is_stop
        return is_word or word.text in _IN_PHRASE or word.nbor(-1).text == "-"

    run = list(takewhile(may_belong, words[len(opener) : _LONGEST + 2]))
    return opener + run if run else []


def _before_verb(run: list[Token], association: Association) -> tuple[list[Token], Token | None]:
    """The verb is what the tables most often saw with an auxiliary, and least as a noun."""
    first = 1 + bool(run and run[0].lower_ in _OPENERS)
    verbs = [
        word for word in run[first:] if word.is_lower and "-" not in (word.text, word.nbor(-1).text)
    ]
    if not verbs:
        return [], None
    keys = hash_words(word.lower_ for word in verbs)
    as_verb, as_noun = (
        association.slot_count(slot_key(keys, hash_words([r]))) for r in ("aux", "det")
    )
    is_tagged = np.array([word.tag_ in ("VB", "VBP") for word in verbs])
    scores = np.log1p(as_verb) - 0.4 * np.log1p(as_noun) + 2 * is_tagged
    if not as_verb[best := scores.argmax()]:
        return [], None
    return _trimmed(run[: run.index(verbs[best])]), verbs[best]


def _before_predicate(run: list[Token], rest: list[Token], opening: str) -> list[Token]:
    """ "What is X?" has no predicate after X, but "Is X safe?" and "What is X made of?" have."""
    predicates = (n for n, word in enumerate(run) if n and word.tag_.startswith(("JJ", "VB", "RB")))
    if not run or any(_is_sound(run[:end]) for end in predicates):
        return []
    has_predicate = opening not in ("what", "who", "where")
    if rest and rest[0].lower_ in lexicon.PHRASE_OPENERS | {"so", "more", "too", "not", "still"}:
        has_predicate = False
    last = run[-1]
    is_participle = last.lower_.endswith("ed") or (last.tag_ in ("VBN", "VBD") and len(run) > 1)
    is_participle |= last.tag_ == "VBN" and last.lemma_ != last.lower_
    if len(run) == 1 and rest and rest[0].tag_ in ("IN", "TO") and opening in ("what", "who"):
        return run * (last.tag_ in ("NN", "NNS", "NNP"))  # "What is happening to ...?"
    if has_predicate and last.tag_ in ("NN", "NNS", "NNP") and opening != "how":
        return []
    subject = _trimmed(run[:-1] if has_predicate or (is_participle and last.is_lower) else run)
    return (
        [] if not subject or subject[-1].is_stop or subject[-1].tag_ in ("JJS", "JJR") else subject
    )


def _trimmed(words: list[Token]) -> list[Token]:
    """Without the adverbs and participles that follow the subject."""
    while len(words) > 1 and (words[-1].tag_ == "RB" or words[-1].lower_.endswith("ed")):
        words = words[:-1]
    return words


def _is_sound(subject: list[Token]) -> bool:
    head = subject[-1]
    is_noun = head.tag_.startswith("NN") and head.dep_ in ("nsubj", "nsubjpass", "attr")
    return is_noun and head.left_edge == subject[0] and head.head.tag_.startswith(("VB", "MD"))


def _make_noun(word: Token, governor: Token, relation: str) -> None:
    if not word.tag_.startswith(("NN", "CD")):
        is_plural = word.lower_.endswith("s") and word.tag_ == "VBZ"
        word.tag_ = "NNS" if is_plural else "NN" if word.is_lower else "NNP"
        word.pos_ = "NOUN" if word.is_lower else "PROPN"
        word.lemma_ = word.text.removesuffix("s") if is_plural else word.text
    if not word.is_ancestor(governor):
        word.head, word.dep_ = governor, relation


def _attach(subject: list[Token], verb: Token, opening: list[Token], words: list[Token]) -> None:
    """The verb becomes the root. What else hung on it, or on the words before, hangs on it."""
    head, moved = subject[-1], {word.i for word in (*opening, *subject)}
    later = [word for word in words if word.i not in moved and word != verb]
    loose = [
        w
        for w in later
        if w.head == w
        or (w.head.i in moved and (w.head != head or w.dep_ not in ("prep", "conj", "cc", "relcl")))
    ]
    verb.head, verb.dep_ = verb, "ROOT"
    if verb not in opening:
        verb.tag_, verb.pos_ = "VB", "VERB"
    for word in opening:
        if word != verb:
            word.head, word.dep_ = verb, "aux" if word is opening[-1] else "advmod"
    for word in loose:
        is_noun = word.tag_.startswith("NN")
        word.head, word.dep_ = verb, "attr" if is_noun else word.dep_.replace("ROOT", "acomp")
    _make_noun(head, verb, "nsubj")
    for word in subject[:-1]:
        if word.tag_ in ("VB", "VBZ", "VBP", "VBD", "MD"):
            word.tag_ = "NN"
        is_kept = word.dep_ in ("det", "amod", "poss", "punct", "case") and word.head in subject
        if not is_kept:
            word.head, word.dep_ = head, "det" if word.lower_ in _OPENERS else "compound"
