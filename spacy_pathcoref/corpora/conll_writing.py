"""Results as CorefUD and as CoNLL-2012. docs/command.md describes both."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from hashlib import sha256
from itertools import pairwise

from spacy.tokens import Doc, Span, Token

from ..layout.wording import PlainWords
from ..records.explanation import one_line
from ..records.views import Records
from .token_rows import Bracket, brackets_by_word, find_brackets, word_sentences

_ENTITY_TYPES = {"PERSON": "person", "ORG": "organization", "EVENT": "event"}
_ENTITY_TYPES |= dict.fromkeys(("GPE", "LOC", "FAC"), "place")
_BLANK_LINE = re.compile(r"\n\s*\n")


def to_conllu(doc: Doc, name: str, place: str) -> str:
    """`place` tells the document from all others, because ids hold for a whole file."""
    records, sentences, name = Records(doc), word_sentences(doc), _one_field(name)
    if not sentences:
        return ""
    tag = sha256(place.encode("utf-8", "backslashreplace")).hexdigest()[:10]
    entities = {entity.id: entity.mentions for entity in records.entities}
    splits = _add_split_plurals(records, entities)
    types = {entity.id: _ENTITY_TYPES.get(entity.label or "", "") for entity in records.entities}

    def entity_id(number: int) -> str:
        return f"d{tag}.e{number + 1}"

    def opening(bracket: Bracket) -> str:
        return f"{entity_id(bracket.entity)}-{types.get(bracket.entity, '')}-{_head(bracket)}"

    misc: dict[int, dict[str, str]] = defaultdict(dict)
    brackets = find_brackets(entities, sentences)
    for i, marks in brackets_by_word(brackets, opening, lambda b: entity_id(b.entity)).items():
        misc[i]["Entity"] = "".join(marks)
    for pronoun, (whole, members) in splits.items():
        misc[pronoun]["SplitAnte"] = ",".join(f"{entity_id(m)}<{entity_id(whole)}" for m in members)
    dummies = {pronoun.token.i for pronoun in records.pronouns if pronoun.kind == "pleonastic"}
    plain = PlainWords(doc)
    gaps = _gaps(plain, sentences)
    lines = [f"# newdoc id = {name}", "# global.Entity = eid-etype-head-other", "# newpar"]
    for number, words in enumerate(sentences, 1):
        text = "".join(_form(word, plain) + " " * bool(gaps[word.i]) for word in words).rstrip()
        lines += [f"# sent_id = d{tag}-{number}", f"# text = {text}"]
        lines += [*_conllu_rows(words, plain, misc, gaps, dummies), ""]
        if number < len(sentences) and _BLANK_LINE.search(gaps[words[-1].i]):
            lines.append("# newpar")
    return "\n".join(lines) + "\n"


def to_conll2012(doc: Doc, name: str) -> str:
    """Without singletons, as in OntoNotes."""
    sentences, name = word_sentences(doc), _one_field(name).lstrip("#")
    chains = {chain.id: chain.mentions for chain in Records(doc).chains if len(chain.mentions) > 1}
    marks = brackets_by_word(find_brackets(chains, sentences), _number, _number)
    plain = PlainWords(doc)
    lines = [f"#begin document ({name}); part 000"]
    for words in sentences:
        for number, word in enumerate(words):
            columns = [
                name or "-",
                "0",
                str(number),
                _one_field(_form(word, plain)),
                word.tag_ or "-",
            ]
            chain = "|".join(marks.get(word.i, "-"))
            lines.append("\t".join([*columns, "*", "-", "-", "-", "-", "*", chain]))
        lines.append("")
    return "\n".join([*lines, "#end document\n"])


def _add_split_plurals(
    records: Records, entities: dict[int, list[Span]]
) -> dict[int, tuple[int, list[int]]]:
    """By its first pronoun: a plural's entity and its members', which are added if they are new."""
    owners = {(m.start, m.end): number for number, spans in entities.items() for m in spans}
    splits = {}
    for pronoun in records.pronouns:
        chain = pronoun.chain
        if chain and pronoun.members and not pronoun.referent:
            members = []
            for member in pronoun.members:
                members.append(owners.setdefault((member.start, member.end), len(entities)))
                entities.setdefault(members[-1], [member])
            if chain.mentions[0].start == pronoun.token.i and len(set(members)) > 1:
                splits[pronoun.token.i] = chain.id, members
    return splits


def _gaps(plain: PlainWords, sentences: list[list[Token]]) -> dict[int, str]:
    """By word: the white space after it."""
    words = [word for sentence in sentences for word in sentence]
    gaps = {word.i: plain(word.idx + len(word), after.idx) for word, after in pairwise(words)}
    return gaps | {words[-1].i: " "}


def _conllu_rows(
    words: list[Token],
    plain: PlainWords,
    misc: Mapping[int, dict[str, str]],
    gaps: Mapping[int, str],
    dummies: set[int],
) -> Iterator[str]:
    numbers = {word.i: number for number, word in enumerate(words, 1)}
    heads = [next((numbers[a.i] for a in word.ancestors if a.i in numbers), 0) for word in words]
    root = heads.index(0) + 1
    for number, (word, head) in enumerate(zip(words, heads, strict=True), 1):
        relation = "expl" if word.i in dummies else word.dep_ if head else "dep"
        tree = ("0", "root") if number == root else (str(head or root), relation)
        notes = misc.get(word.i, {}) | ({} if gaps[word.i] else {"SpaceAfter": "No"})
        lemma = one_line(plain.with_code(word.lemma_))
        columns = [
            str(number),
            _form(word, plain),
            lemma,
            word.pos_,
            word.tag_,
            str(word.morph),
            *tree,
        ]
        columns += ["_", "|".join(f"{key}={value}" for key, value in sorted(notes.items()))]
        yield "\t".join(column or "_" for column in columns)


def _head(bracket: Bracket) -> int:
    """Its place among the mention's words, from 1."""
    words = bracket.words
    root = words[0].doc[words[0].i : words[-1].i + 1].root
    return words.index(root) + 1 if root in words else len(words)


def _number(bracket: Bracket) -> str:
    return str(bracket.entity)


def _form(word: Token, plain: PlainWords) -> str:
    return one_line(plain(word.idx, word.idx + len(word))) or "_"


def _one_field(text: str) -> str:
    return "_".join(text.split())
