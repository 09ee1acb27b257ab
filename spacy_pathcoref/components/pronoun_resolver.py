"""The `pronoun_resolver` component."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token

from ..bundles import Bundle
from ..chains.settling import settle_voices
from ..chains.stage import find_chains
from ..entities.cast import Cast
from ..entities.genders import dictionary_key
from ..errors import PathcorefError
from ..followups.scene import Helpers
from ..models.network import Network
from ..models.protocol import Model
from ..pronouns.accurate import AccurateModel
from ..pronouns.default import DefaultModel
from ..pronouns.discourse import Discourse
from ..pronouns.links import PronounLinks
from ..pronouns.paper import PaperModel
from ..pronouns.reading import FOLLOW_UPS, Reading, with_shared_parts
from ..records import storage
from ..records.pronoun_entries import PARTS, PronounEntries
from ..syntax.lexicon import GENDERS
from ..syntax.tokens import Tokens
from ..tables.association import Association
from .base import Component
from .sources import load_model

# spaCy writes such a key to config.cfg as it is, and then cannot read it back.
_NOT_A_CONFIG_KEY = re.compile(r"[:=\n]|^[\s#;\[]")


@cache
def _shipped_default() -> DefaultModel:
    """The paper's model has no link network for a conversation to ask."""
    return DefaultModel(load_model("default", "pronoun_resolver"))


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

    def for_conversation(self, tokens: Tokens) -> tuple[Discourse, Helpers]:
        """Not part of the public API. The encoder is asked only about the newest turn."""
        self._load_rest()
        self._check(tokens.docs[0])
        model = self._model if isinstance(self._model, DefaultModel) else _shipped_default()
        reading = replace(self._reading, threshold=self.threshold)
        helpers = Helpers(model.link_network, model.vectors, self._encoder)
        return Discourse(tokens, self._tables, reading), helpers

    def association(self) -> Association:
        """Not part of the public API."""
        return self._tables.association

    def follow_up_network(self) -> Network:
        """Not part of the public API."""
        return self._reading.follow_ups[FOLLOW_UPS[self._encoder is not None]]

    def _annotate(self, docs: Sequence[Doc]) -> None:
        if not self._warned and not all(doc.has_annotation("ENT_IOB") for doc in docs):
            self._warned = True
            warnings.warn(
                f"{self.name} got a Doc without named entities and falls back on proper nouns, "
                "which is a little less accurate. Enable `ner` before it to avoid this.",
                stacklevel=2,
            )
        discourse = self._discourse(docs)
        has_mentions = len(discourse.mentions) > 0
        self.write(
            discourse, self._model.predict(discourse, self.threshold) if has_mentions else None
        )

    def write(self, discourse: Discourse, links: PronounLinks | None) -> None:
        """Not part of the public API. Stores the links, and what follows from them, on the Docs."""
        entries, voices = PronounEntries(discourse), None
        if links is not None:
            voices = settle_voices(discourse, links)
            entries.add_pronouns(list(voices.links.values()), self.top_n, links.with_prior)
            entries.add_chains(find_chains(voices))
        entries.add_quotations(voices)
        for doc, found in zip(discourse.tokens.docs, entries.by_doc, strict=True):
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
