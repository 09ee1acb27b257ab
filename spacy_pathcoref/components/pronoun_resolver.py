"""The `pronoun_resolver` component."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token

from ..bundles import Bundle
from ..chains.settling import settle_voices
from ..chains.stage import find_chains
from ..entities.cast import Cast
from ..entities.genders import dictionary_key
from ..errors import PathcorefError
from ..models.protocol import Model
from ..pronouns.accurate import AccurateModel
from ..pronouns.default import DefaultModel
from ..pronouns.discourse import Discourse
from ..pronouns.links import PronounLinks
from ..pronouns.paper import PaperModel
from ..pronouns.reading import Reading, with_shared_parts
from ..records import storage
from ..records.pronoun_entries import PARTS, PronounEntries
from ..syntax.lexicon import GENDERS
from ..syntax.tokens import Tokens
from .base import Component

# spaCy writes such a key to config.cfg as it is, and then cannot read it back.
_NOT_A_CONFIG_KEY = re.compile(r"[:=\n]|^[\s#;\[]")


class PronounResolver(Component):
    FACTORY = "pronoun_resolver"
    ARCHITECTURES = {
        model.ARCHITECTURE: model for model in (DefaultModel, AccurateModel, PaperModel)
    }
    TABLES = ("",)
    _model: Model[Discourse, PronounLinks]

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        genders: dict[str, str] | None,
        cast: Sequence[Any] | None = None,
        **config: Any,
    ) -> None:
        self._cast = Cast.read(cast)
        super().__init__(nlp, name, **config)
        for phrase, gender in (genders or {}).items():
            if gender not in GENDERS:
                raise PathcorefError(
                    f"genders gives {phrase!r} the gender {gender!r}. "
                    f"Use one of {', '.join(GENDERS)}."
                )
        self._genders = {dictionary_key(k): GENDERS.index(v) for k, v in (genders or {}).items()}
        self._unsavable = list(filter(_NOT_A_CONFIG_KEY.search, genders or ()))
        self._warned = False

    def _stored(self, exclude: Iterable[str]) -> dict[str, Bundle]:
        if self._unsavable:
            raise PathcorefError(
                f"genders lists {self._unsavable[0]!r}, which a saved spaCy config cannot hold. "
                "Use names without : or =, that do not start with #, ; or [ or a space."
            )
        stored = super()._stored(exclude)
        return {k: with_shared_parts(b) if k == "model" else b for k, b in stored.items()}

    @cached_property
    def _reading(self) -> Reading:
        return replace(Reading.of(self._bundle("model")), genders=self._genders, cast=self._cast)

    def _discourse(self, docs: Sequence[Doc]) -> Discourse:
        reading = replace(self._reading, threshold=self.threshold)
        return Discourse(Tokens(docs), self._tables, reading, self._encoder)

    def _annotate(self, docs: Sequence[Doc]) -> None:
        if not self._warned and not all(doc.has_annotation("ENT_IOB") for doc in docs):
            self._warned = True
            warnings.warn(
                f"{self.name} got a Doc without named entities and falls back on proper nouns, "
                "which is a little less accurate. Enable `ner` before it to avoid this.",
                stacklevel=2,
            )
        model, discourse = self._model, self._discourse(docs)
        entries = PronounEntries(discourse)
        voices = None
        if len(discourse.mentions):
            links = model.predict(discourse, self.threshold)
            voices = settle_voices(discourse, links)
            entries.add_pronouns(list(voices.links.values()), self.top_n, links.with_prior)
            entries.add_chains(find_chains(voices))
        entries.add_quotations(voices)
        for doc, found in zip(docs, entries.by_doc, strict=True):
            storage.write(doc, PARTS, found)

    def _effects(self, token: Token) -> dict[str, dict[str, float]]:
        discourse = self._discourse([token.doc])
        tokens, mentions = discourse.tokens, discourse.mentions
        pronoun = int(mentions.at[tokens.at(0, token.idx)])
        if pronoun not in discourse.pronouns:
            return {}
        effects = self._model.explain(discourse, int(discourse.pronouns.searchsorted(pronoun)))
        link = next(
            link for link in self._model.predict(discourse).links if link.pronoun == pronoun
        )
        linked = [choice.antecedent for choice in link.candidates[: self.top_n]]
        return {self._name_link(mentions, mention): effects[mention] for mention in linked}
