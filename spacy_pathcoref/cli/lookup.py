"""Look up gender, mutual information or path coreference in the tables."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from spacy.tokens import Doc, Token

from ..errors import PathcorefError
from ..syntax.mentions import COMMON, NAME, PRONOUN, Mentions
from ..syntax.pipelines import DEFAULT_PIPELINE, load_pipeline, missing_annotations
from ..syntax.plain_text import tidy
from ..syntax.tokens import Tokens
from ..tables.lookup import Tables, load_tables

Row = dict[str, Any]


def add_arguments(parser: ArgumentParser) -> None:
    kinds = parser.add_subparsers(required=True, metavar="TABLE")

    gender = kinds.add_parser("gender", help="the gender and number of nouns and names")
    gender.add_argument("phrases", nargs="+", metavar="PHRASE", help="capitals mark a name")
    gender.add_argument(
        "--no-back-off", action="store_true", help="use only the phrase's own counts, plus one"
    )
    gender.set_defaults(find=_gender)

    mi = kinds.add_parser("mi", help="the mutual information of a word and its parent")
    mi.add_argument("parent", metavar="PARENT", help="a lemma, such as drink")
    mi.add_argument("relation", metavar="RELATION", help="a label such as dobj, or a preposition")
    mi.add_argument("word", metavar="WORD", help="a lemma, pronoun or entity type such as PERSON")
    mi.set_defaults(find=_mi)

    path = kinds.add_parser("path", help="every path from a noun to a pronoun in a sentence")
    path.add_argument("sentence", metavar="SENTENCE")
    path.add_argument(
        "--pipeline", default=DEFAULT_PIPELINE, help="the spaCy pipeline (default: %(default)s)"
    )
    path.set_defaults(find=_paths)

    for kind in (gender, mi, path):
        kind.add_argument(
            "--tables",
            default="default",
            metavar="FOLDER",
            help="a folder that `pathcoref bootstrap` wrote (default: the shipped tables)",
        )
        kind.add_argument("--json", action="store_true", help="print one JSON object a line")


def run(arguments: Namespace) -> None:
    tables = load_tables(None if arguments.tables == "default" else arguments.tables)
    rows = list(arguments.find(tables, arguments))
    if arguments.json:
        for row in rows:
            print(json.dumps(row))
    elif rows:
        _print_table(rows)
    else:
        print("No path joins a noun to a pronoun.")


def _gender(tables: Tables, arguments: Namespace) -> Iterator[Row]:
    for phrase in arguments.phrases:
        shares = tables.gender(_checked(phrase), back_off=not arguments.no_back_off)
        yield {"phrase": phrase, **shares}


def _mi(tables: Tables, arguments: Namespace) -> Iterator[Row]:
    triple = {name: _checked(getattr(arguments, name)) for name in ("parent", "relation", "word")}
    yield {**triple, "mi": tables.mi(**triple)}


def _paths(tables: Tables, arguments: Namespace) -> Iterator[Row]:
    doc = load_pipeline(arguments.pipeline)(tidy(_checked(arguments.sentence))[0])
    if missing := missing_annotations(doc):
        raise PathcorefError(f"{arguments.pipeline} gives no {missing[0]}. Use another --pipeline.")
    for noun, pronoun in _pairs(doc):
        if entry := tables.path(noun, pronoun):
            yield {"noun": noun.text, "pronoun": pronoun.text, **asdict(entry)}


def _pairs(doc: Doc) -> Iterator[tuple[Token, Token]]:
    """As in the bootstrap, an earlier pronoun can take the noun's place."""
    tokens = Tokens([doc])
    mentions = Mentions(tokens)
    token_at = {token.idx: token for token in doc}
    heads = [token_at[start] for start in tokens.char_start[mentions.head].tolist()]
    kinds = list(zip(heads, mentions.kind.tolist(), strict=True))
    for pronoun in (head for head, kind in kinds if kind == PRONOUN):
        for noun, kind in kinds:
            if kind in (NAME, COMMON) or (kind == PRONOUN and noun.i < pronoun.i):
                yield noun, pronoun


def _checked(text: str) -> str:
    if not text.strip():
        raise PathcorefError("An argument is empty. Give the words to look up.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise PathcorefError(f"{text!a} is not valid text. Give it in UTF-8.") from error
    return text.strip()


def _print_table(rows: list[Row]) -> None:
    lines = [["C(p)" if name == "coreference" else name for name in rows[0]]]
    lines += [[f"{v:.3f}" if isinstance(v, float) else str(v) for v in r.values()] for r in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    aligners = [str.ljust if isinstance(value, str) else str.rjust for value in rows[0].values()]
    for line in lines:
        cells = zip(aligners, line, widths, strict=True)
        print("  ".join(align(cell, width) for align, cell, width in cells))
