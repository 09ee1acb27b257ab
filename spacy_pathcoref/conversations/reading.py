"""Reads a turn after what is remembered. Training and `Conversation` share it."""

from typing import NamedTuple

import numpy as np
from spacy.language import Language

from ..components.long_texts import resolvers_of
from ..components.one_anaphor_resolver import OneAnaphorResolver
from ..components.one_component import OneComponent
from ..components.pronoun_resolver import PronounResolver
from ..errors import PathcorefError
from ..followups.scene import Opinion, Scene
from ..followups.topics import Answer
from ..layout.message import read_message
from ..layout.result import Layout
from ..pronouns.link_scores import MISSING, PLEONASTIC
from ..records.storage import stored_part
from ..syntax import lexicon
from ..syntax.mentions import Mentions
from .memory import Memory, Remembered
from .sentences import Sentence, parse_turn
from .window import Window

_POSSIBLY_ANAPHORIC = 0.05


class Parsed(NamedTuple):
    layout: Layout
    sentences: list[Sentence]


class Seen(NamedTuple):
    window: Window
    scene: Scene

    def recall(self, answers: list[Remembered]) -> list[Answer]:
        window, mentions = self.window, self.scene.mentions
        tokens = {window.key_of_token(token): token for token in range(window.first)}
        phrases = {window.key_of(mentions, mention): mention for mention in range(len(mentions))}
        return [
            Answer(tokens[anaphor], phrases[referent], confidence, is_same)
            for anaphor, referent, confidence, is_same in answers
            if anaphor in tokens and referent in phrases
        ]

    def remember(self, answer: Answer) -> Remembered:
        referent = self.window.key_of(self.scene.mentions, answer.referent)
        return Remembered(
            self.window.key_of_token(answer.head), referent, answer.confidence, answer.is_same
        )


class TurnReader:
    """It holds nothing of any one conversation."""

    def __init__(self, nlp: Language) -> None:
        if not isinstance(nlp, Language):
            raise PathcorefError(
                f"Expected a spaCy pipeline, but got {type(nlp).__name__}. Pass nlp."
            )
        resolver = next(
            (pipe for _, pipe in nlp.pipeline if isinstance(pipe, PronounResolver)), None
        )
        if resolver is None:
            raise PathcorefError(
                'A conversation needs the pronoun resolver. Call nlp.add_pipe("pronoun_resolver").'
            )
        self.nlp, self.resolver, self._after_parser = nlp, resolver, resolvers_of(nlp)

    def parse(self, text: str, speaker: str, turn: int) -> Parsed:
        layout = read_message(text)
        return Parsed(
            layout,
            parse_turn(
                self.nlp, self._after_parser, self.resolver.association(), layout, turn, speaker
            ),
        )

    def see(self, memory: Memory, parsed: Parsed) -> Seen:
        """For a turn that has words."""
        window = Window(self.nlp.vocab, memory.sentences, parsed.sentences, parsed.layout)
        discourse, helpers = self.resolver.for_conversation(window.tokens)
        senses = self._senses(window, discourse.mentions)
        return Seen(window, Scene(discourse, window.where, window.first, helpers, senses))

    def _senses(self, window: Window, mentions: Mentions) -> dict[int, Opinion]:
        """What the components for "one" make of those in the newest turn, if there are both."""
        tokens = window.tokens
        ones = window.first + np.flatnonzero(tokens.word_in(lexicon.ONES)[window.first :])
        components = [pipe for _, pipe in self.nlp.pipeline if isinstance(pipe, OneComponent)]
        if not len(ones) or not any(isinstance(pipe, OneAnaphorResolver) for pipe in components):
            return {}
        for component in components:
            component(window.doc)
        starts, ends = tokens.char_start[mentions.start], tokens.char_end[mentions.end - 1]
        senses = {}
        for one, offset in zip(ones.tolist(), tokens.char_start[ones].tolist(), strict=True):
            entry = stored_part(window.doc, offset, "one")
            if (
                entry
                and (anaphoric := dict(entry["uses"]).get("anaphoric", 0)) > _POSSIBLY_ANAPHORIC
            ):
                senses[one] = opinion = Opinion.blank(mentions)
                for candidate in entry["candidates"]:
                    start = offset + candidate["span"][0]
                    is_it = (starts == start) & (ends == start + len(candidate["span"][1]))
                    opinion.links[is_it] = candidate["probability"]
                opinion.options[PLEONASTIC] = 1 - anaphoric
                opinion.options[MISSING] = max(anaphoric - opinion.links.sum(), 0)
        return senses
