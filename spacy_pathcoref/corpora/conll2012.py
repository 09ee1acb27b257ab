"""The CoNLL-2012 shared task's format (OntoNotes), and GUM's short form. A part is one text."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import PathcorefError
from ..files.decoding import numbered_lines
from ..files.paths import corpus_files, ending, uncompressed
from .brackets import OpenMentions
from .chains import in_order, is_pronoun, is_third_person, label_pronouns
from .checks import checked
from .detokenising import detokenise
from .labels import LabelledText, MentionLabel, Offsets, PronounLabel

ENDINGS = (".conll", ".gold_conll", ".auto_conll", ".v4_gold_conll", ".v4_auto_conll")

_log = logging.getLogger(__name__)
_BEGIN = re.compile(r"#\s*begin document\s*\(?(.*?)\)?(?:;\s*part\s+(\d+))?;?\s*")
_END = re.compile(r"#\s*end document")
# A chain is a number. GUM puts a type before it, and may put a name after it: "(place-3-Rome)".
_BRACKET = re.compile(r"(\()?(?:[A-Za-z]+-)?(\d+)(?:-[^()|]*)?(\))?\|?")
_UNESCAPED = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": "“", "''": "”", "/.": ".", "/?": "?", "/-": "-"},
}


@dataclass(frozen=True)
class _Token:
    form: str
    tag: str
    brackets: str
    place: str


@dataclass(frozen=True)
class _Part:
    name: str
    place: str
    tokens: list[_Token]


def read_conll2012(path: Path) -> Iterator[LabelledText]:
    return read_conll2012_files(corpus_files(path, ENDINGS))


def read_conll2012_files(files: list[Path]) -> Iterator[LabelledText]:
    # The shared task has each document twice: with gold tags, which go first, and automatic ones.
    gold_names: set[str] = set()
    unlabelled = []
    for file in sorted(files, key=_is_automatic):
        parts = list(_parts(file))
        # Much of OntoNotes has no coreference, and would teach that no pronoun has an antecedent.
        if parts and not any(token.brackets for part in parts for token in part.tokens):
            unlabelled.append(file)
        elif _is_automatic(file):
            yield from (_label(part) for part in parts if part.name not in gold_names)
        else:
            gold_names.update(part.name for part in parts)
            yield from map(_label, parts)
    if len(unlabelled) == len(files):
        raise PathcorefError(
            f"{files[0]}:1: no word has a chain in its last column. Use files with coreference."
        )
    if unlabelled:
        _log.warning(
            "Skipped %d file(s) without coreference, such as %s.", len(unlabelled), unlabelled[0]
        )


def _is_automatic(file: Path) -> bool:
    return ending(file).endswith("auto_conll")


def _parts(file: Path) -> Iterator[_Part]:
    name, start = "", ""
    tokens: list[_Token] = []
    for place, line in numbered_lines(file):
        if begin := _BEGIN.fullmatch(line):
            _check_ended(start)
            name, start, tokens = "_".join(filter(None, begin.groups())), place, []
        elif _END.match(line) and start:
            yield _Part(name or uncompressed(file).stem, start, tokens)
            start = ""
        elif line.strip() and not line.startswith("#"):
            if not start:
                raise PathcorefError(
                    f"{place}: a token outside any document. Put '#begin document' above it."
                )
            tokens.append(_parse_token(line, place))
    _check_ended(start)


def _check_ended(start: str) -> None:
    if start:
        raise PathcorefError(f"{start}: the document never ends. Add '#end document' below it.")


def _parse_token(line: str, place: str) -> _Token:
    columns = line.split()
    if len(columns) == 3 and columns[0].isdecimal():
        form, tag, brackets = columns[1], "", columns[2]
    elif len(columns) >= 5:
        form, tag, brackets = columns[3], columns[4], columns[-1]
    else:
        raise PathcorefError(
            f"{place}: cannot read these {len(columns)} columns. Give the token's number, word and "
            "chains; or the document, part, number and word first, and the chains last."
        )
    if brackets in ("-", "_"):
        brackets = ""
    elif _BRACKET.sub(lambda found: "" if found[1] or found[3] else found[0], brackets):
        raise PathcorefError(
            f"{place}: the last column is {brackets!r}. Write '-' or chains, as in '(1|(2)'."
        )
    return _Token(_UNESCAPED.get(form, form), tag, brackets, place)


def _label(part: _Part) -> LabelledText:
    name, place, tokens = part.name, part.place, part.tokens
    text, (offsets,) = detokenise([[token.form for token in tokens]])
    mentions = list(_mentions(tokens, offsets))
    pronouns = label_pronouns(text, mentions)
    # OntoNotes leaves out singletons, so a tagged pronoun outside all chains has no antecedent.
    in_chains = {(mention.start, mention.end) for mention in mentions}
    pronouns += [
        PronounLabel(*span, "unlinked")
        for token, span in zip(tokens, offsets, strict=True)
        if token.tag.startswith("PRP") and is_third_person(token.form) and span not in in_chains
    ]
    genre = name.partition("/")[0] if "/" in name else ""
    return checked(LabelledText(name, text, place, genre, mentions, in_order(pronouns)))


def _mentions(tokens: list[_Token], offsets: list[Offsets]) -> Iterator[MentionLabel]:
    open_mentions = OpenMentions()
    for last, token in enumerate(tokens):
        for opens, chain, closes in _BRACKET.findall(token.brackets):
            if opens:
                open_mentions.open(chain, last, token.place)
            if closes:
                first = open_mentions.close(chain, token.place)
                # An event is marked by its verb alone.
                noun = first < last or not (is_pronoun(token.form) or token.tag.startswith("VB"))
                yield MentionLabel(offsets[first][0], offsets[last][1], chain, noun)
    open_mentions.check_all_closed()
