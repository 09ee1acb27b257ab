"""Docs with parses written by hand, so that a test of a rule does not depend on a parser.

    parse('''
        [PERSON Ada/NNP/compound>King King/NNP/nsubj>sold ] sold=sell/VBD it/PRP/dobj>sold .
        She/PRP/nsubj>left left=leave/VBD . ¶
    ''')

Each line is a sentence; end it with a backslash to go on. White space separates these:

    word/TAG/dep>head   `head` is a word of the sentence, and `head#2` its second occurrence
    word/TAG            the root
    word=lemma/...      the lemma is otherwise the word, in lower case unless it is a proper noun
    +word/...           no space before it, as is the rule for , . : ; ? ! ) and 's
    , . : ; ? ! ( ) “ ” punctuation on the root, unless it is written in full
    [LABEL ... ]        a named entity
    ↵ and ¶             a line break and a blank line
"""

import re
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.vocab import Vocab

_WORD = re.compile(
    r"(?P<glued>\+)?(?P<text>[^/=]+)(=(?P<lemma>[^/]+))?"
    r"(/(?P<tag>[^/]+)(/(?P<dep>[^>]+)>(?P<head>.+))?)?"
)
_PUNCTUATION = {
    **dict.fromkeys(".?!", "."),
    **dict.fromkeys(":;", ":"),
    **{",": ",", "(": "-LRB-", ")": "-RRB-", "“": "``", "”": "''"},
}
_BREAKS = {"↵": "\n", "¶": "\n\n"}
_NO_SPACE_BEFORE = {*",.:;?!)”", "'s", *_BREAKS.values()}
_NO_SPACE_AFTER = {*"(“", *_BREAKS.values()}


class _Word(NamedTuple):
    text: str
    lemma: str
    tag: str
    dep: str
    head: str | None  # None for the root, and for what hangs on it by default
    entity: str
    glued: bool


def parse(notation):
    words, heads = [], []
    for line in filter(str.strip, notation.splitlines()):
        sentence = list(_read(line))
        heads += [len(words) + head for head in _heads(sentence)]
        words += sentence
    glued = [word.glued or word.text in _NO_SPACE_BEFORE for word in words[1:]] + [True]
    return Doc(
        Vocab(),
        words=[word.text for word in words],
        spaces=[not (g or w.text in _NO_SPACE_AFTER) for w, g in zip(words, glued, strict=True)],
        heads=heads,
        deps=[word.dep for word in words],
        tags=[word.tag for word in words],
        lemmas=[word.lemma for word in words],
        ents=[word.entity for word in words],
    )


def _read(line):
    entity = "O"
    for item in line.split():
        if item.startswith("[") or item == "]":
            entity = "O" if item == "]" else f"B-{item[1:]}"
            continue
        yield _word(item, entity)
        entity = entity.replace("B-", "I-", 1)


def _word(item, entity):
    if item in _BREAKS:
        return _Word(_BREAKS[item], _BREAKS[item], "_SP", "dep", None, entity, True)
    found = _WORD.fullmatch(item)
    if not found or not (found["tag"] or found["text"] in _PUNCTUATION):
        raise ValueError(f"Cannot read {item!r}. Write word/TAG/dep>head.")
    text, tag = found["text"], found["tag"] or _PUNCTUATION[found["text"]]
    lemma = found["lemma"] or (text if tag.startswith("NNP") else text.lower())
    dep = found["dep"] or ("ROOT" if found["tag"] else "punct")
    return _Word(text, lemma, tag, dep, found["head"], entity, bool(found["glued"]))


def _heads(sentence):
    roots = [place for place, word in enumerate(sentence) if word.dep == "ROOT"]
    if len(roots) != 1:
        raise ValueError(f"{len(roots)} roots in {[word.text for word in sentence]}. Give one.")
    return [_place(word.head, sentence) if word.head else roots[0] for word in sentence]


def _place(head, sentence):
    text, _, number = head.partition("#")
    places = [place for place, word in enumerate(sentence) if word.text == text]
    if not places or (len(places) > 1 and not number):
        raise ValueError(f"The head {text!r} occurs {len(places)} times. Name one, as {text}#1.")
    return places[int(number or 1) - 1]
