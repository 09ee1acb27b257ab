"""The `pronoun_resolver` component."""

import re
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token

from ..bundles import Bundle
from ..errors import PathcorefError
from ..pronouns.default import DefaultModel
from ..pronouns.paper import PaperModel
from ..pronouns.scene import Scene, dictionary_key
from ..records import storage
from ..records.pronoun_entries import PARTS, PronounEntries
from ..syntax.lexicon import GENDERS
from ..syntax.tokens import Tokens
from .base import Component

# spaCy writes such a key to config.cfg as it is, and then cannot read it back.
_NOT_A_CONFIG_KEY = re.compile(r"[:=\n]|^[\s#;\[]")


class PronounResolver(Component):
    FACTORY = "pronoun_resolver"
    ARCHITECTURES = {model.ARCHITECTURE: model for model in (DefaultModel, PaperModel)}
    TABLES = ("",)

    def __init__(
        self, nlp: Language, name: str, *, genders: dict[str, str] | None, **config: Any
    ) -> None:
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
        return super()._stored(exclude)

    def _scene(self, docs: Sequence[Doc]) -> Scene:
        return Scene(Tokens(docs), self._evidence, self._genders)

    def _annotate(self, docs: Sequence[Doc]) -> None:
        if not self._warned and not all(doc.has_annotation("ENT_IOB") for doc in docs):
            self._warned = True
            warnings.warn(
                f"{self.name} got a Doc without named entities and falls back on proper nouns, "
                "which is a little less accurate. Enable `ner` before it to avoid this.",
                stacklevel=2,
            )
        model, scene = self._model, self._scene(docs)
        entries: list[dict[int, storage.Entry]] = [{} for _ in docs]
        if len(scene.mentions):
            links = model.resolve(scene, self.threshold)
            entries = PronounEntries(
                scene, links, self.top_n, isinstance(model, DefaultModel)
            ).by_doc
        for doc, found in zip(docs, entries, strict=True):
            storage.write(doc, PARTS, found)

    def _effects(self, token: Token) -> dict[str, dict[str, float]]:
        scene = self._scene([token.doc])
        tokens, mentions = scene.tokens, scene.mentions
        pronoun = int(mentions.at[tokens.at(0, token.idx)])
        if pronoun not in scene.pronouns:
            return {}
        effects = self._model.explain(scene, pronoun)
        link = next(link for link in self._model.resolve(scene) if link.pronoun == pronoun)
        linked = [choice.antecedent for choice in link.candidates[: self.top_n]]
        return {self._name_link(mentions, mention): effects[mention] for mention in linked}
