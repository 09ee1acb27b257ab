"""Labels inside the text, one text a line: `[Ana](1) said [it](P) rained on [her](1).`"""

import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import PathcorefError
from ..files.decoding import numbered_lines
from ..files.paths import corpus_files, uncompressed
from .chains import in_order, is_pronoun, label_pronouns
from .checks import ONE_USES, checked, refuse
from .labels import LabelledText, MentionLabel, Offsets, OneLabel, PronounKind, PronounLabel

ENDINGS = (".txt",)

_PIECE = re.compile(r"\\(?P<escaped>[\[\]\\])|\]\((?P<tag>[^()]*)\)|.", re.DOTALL)
_CHAIN = re.compile(r"\d+(\+\d+)*")
_KINDS: dict[str, PronounKind] = {"P": "pleonastic", "N": "nounless"}
_ANTECEDENT = "A"
_BRACKET_FIX = r"Write [words](label), or \[ and \] for brackets in the text."


def read_markup(path: Path) -> Iterator[LabelledText]:
    for file in corpus_files(path, ENDINGS):
        stem = uncompressed(file).stem
        texts = [
            parse_markup(line.strip(), f"{stem}-{number}", place)
            for number, (place, line) in enumerate(numbered_lines(file), 1)
            if line.strip()
        ]
        if not any(text.mentions or text.pronouns or text.ones for text in texts):
            raise PathcorefError(
                f"{file}:1: the file has no [words](label) markup. "
                "Label it, move it away, or name the corpus's reader."
            )
        yield from texts


def parse_markup(line: str, text_id: str = "markup", place: str = "") -> LabelledText:
    """One marked-up text. A pronoun without a mark is unknown."""
    text, marks = _strip_marks(line, place or text_id)
    labelled = LabelledText(text_id, text, place)
    for (start, end), tag in marks:
        if _CHAIN.fullmatch(tag):
            chain = "+".join(sorted(tag.split("+"), key=int))
            noun = not is_pronoun(text[start:end])
            labelled.mentions.append(MentionLabel(start, end, chain, noun))
        elif tag in _KINDS:
            labelled.pronouns.append(PronounLabel(start, end, _KINDS[tag]))
        elif tag not in (*ONE_USES, _ANTECEDENT):
            fix = f"Use a number, 1+2, P, N, A, {', '.join(ONE_USES)}."
            refuse(labelled, (start, end), f"has the unknown mark {tag!r}", fix)
    split = {mention.chain for mention in labelled.mentions if "+" in mention.chain}
    linked = label_pronouns(text, labelled.mentions, without_noun="nounless", split_chains=split)
    labelled.pronouns = in_order(labelled.pronouns + linked)
    _add_ones(labelled, marks)
    return checked(labelled)


def _strip_marks(line: str, place: str) -> tuple[str, list[tuple[Offsets, str]]]:
    text, marks = "", []
    opened: list[tuple[int, int]] = []  # offset in the text, and in the line
    for piece in _PIECE.finditer(line):
        if piece[0] == "[":
            opened.append((len(text), piece.start()))
        elif piece["tag"] is not None and opened:
            marks.append(((opened.pop()[0], len(text)), piece["tag"].replace(" ", "")))
        elif piece[0].startswith("]"):
            raise PathcorefError(
                f"{place}: the ] at character {piece.start() + 1} lacks its [ or its (label). "
                f"{_BRACKET_FIX}"
            )
        else:
            text += piece["escaped"] or piece[0]
    if opened:
        raise PathcorefError(
            f"{place}: the [ at character {opened[-1][1] + 1} is never closed. {_BRACKET_FIX}"
        )
    return text, sorted(marks)


def _add_ones(labelled: LabelledText, marks: list[tuple[Offsets, str]]) -> None:
    """An anaphor takes the nearest (A) that begins before it, or else the first after it."""
    antecedents = [offsets for offsets, tag in marks if tag == _ANTECEDENT]
    for (start, end), tag in marks:
        if tag in ONE_USES:
            choices = [offsets for offsets in antecedents if offsets[0] < start][-1:] or antecedents
            antecedent = choices[0] if choices and tag == "anaphoric" else None
            labelled.ones.append(OneLabel(start, end, tag, antecedent))
    for unused in sorted(
        set(antecedents) - {one.antecedent for one in labelled.ones if one.antecedent}
    ):
        fix = "Mark one antecedent for each [one](anaphoric)."
        refuse(labelled, unused, "is an antecedent that no anaphor takes", fix)
