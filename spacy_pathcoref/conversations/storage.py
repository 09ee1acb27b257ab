"""A conversation's memory as JSON: `format`, `version`, the number of `turns`, and these.

sentences: each with its turn, speaker, turn_length, list item and text; its tokens' offsets in that
    text and their origins in the turn; and the parse, a list for each of spaCy's attributes
answers: [anaphor, referent, confidence, whether it is the very same thing], each phrase a `Key`
"""

import json
from typing import Any

import numpy as np
from spacy.strings import get_string_id

from ..components.piece_parsing import Parse
from ..errors import PathcorefError
from ..layout.annotated import ATTRIBUTES, STRING_ATTRIBUTES
from .memory import Memory, Remembered
from .sentences import Key, Sentence

FORMAT, VERSION = "pathcoref-conversation", 1
_N_STRINGS, _HEAD = len(STRING_ATTRIBUTES), ATTRIBUTES.index("HEAD")


def to_bytes(memory: Memory) -> bytes:
    stored = {
        "format": FORMAT,
        "version": VERSION,
        "turns": memory.n_turns,
        "sentences": list(map(_sentence_data, memory.sentences)),
        "answers": memory.answers,
    }
    return json.dumps(stored, separators=(",", ":")).encode()


def from_bytes(data: bytes) -> Memory:
    try:
        stored = json.loads(data)
        if stored["format"] != FORMAT:
            raise ValueError(stored["format"])
        if stored["version"] <= VERSION:
            answers = [
                Remembered(
                    _key(*anaphor),
                    _key(*referent),
                    float(confidence),
                    bool(is_same),
                )
                for anaphor, referent, confidence, is_same in stored["answers"]
            ]
            return Memory(int(stored["turns"]), list(map(_sentence, stored["sentences"])), answers)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise PathcorefError(
            "These bytes are damaged, or no conversation. Pass what Conversation.to_bytes() gave."
        ) from error
    raise PathcorefError(
        f"A newer release stored this conversation: its version is {stored['version']}, and this "
        f"one reads up to {VERSION}. Upgrade spacy-pathcoref."
    )


def _key(turn: int, head: int, joined: bool) -> Key:
    return Key(int(turn), int(head), bool(joined))


def _sentence_data(sentence: Sentence) -> dict[str, Any]:
    parse = sentence.parse
    strings = {get_string_id(string): string for string in parse.strings}
    columns = [
        [strings[key] for key in column] for column in parse.values[:, :_N_STRINGS].T.tolist()
    ]
    columns += parse.values[:, _N_STRINGS:].astype(np.int64).T.tolist()
    return {
        "turn": sentence.turn,
        "speaker": sentence.speaker,
        "turn_length": sentence.turn_length,
        "item": sentence.item,
        "text": sentence.text,
        "tokens": parse.bounds.tolist(),
        "origins": sentence.origins.tolist(),
        "parse": dict(zip(ATTRIBUTES, columns, strict=True)),
    }


def _sentence(data: dict[str, Any]) -> Sentence:
    columns = [data["parse"][name] for name in ATTRIBUTES]
    strings = sorted({string for column in columns[:_N_STRINGS] for string in column})
    hashed = np.array(
        [list(map(get_string_id, column)) for column in columns[:_N_STRINGS]], np.uint64
    )
    numbers = np.array(columns[_N_STRINGS:], np.int64)
    values = np.vstack([hashed, numbers.astype(np.uint64)]).T.copy()
    text, speaker, n_tokens = data["text"] + "", data["speaker"] + "", len(values)
    bounds, origins = (
        np.array(data[k], np.int64).reshape(n_tokens, 2) for k in ("tokens", "origins")
    )
    heads, edges = (
        np.arange(n_tokens) + numbers[_HEAD - _N_STRINGS],
        [0, *bounds.ravel(), len(text)],
    )
    # spaCy follows a head without checking it.
    if not (
        0 <= heads.min() <= heads.max() < n_tokens and edges == sorted(edges) and speaker.strip()
    ):
        raise ValueError(text)
    turn, length, item = (int(data[name]) for name in ("turn", "turn_length", "item"))
    return Sentence(
        turn, speaker, length, item, text, Parse(len(text), bounds, values, strings), origins
    )
