"""Trains the speech model: the cues, the narrator's name, speakers and addressees."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..bundles import Bundle
from ..chains.identities import find_identities, find_narrators
from ..models.encoder.runtime import Encoder
from ..models.features import Choices
from ..models.network import Network, family_of
from ..pronouns.default import DefaultModel
from ..pronouns.discourse import Discourse
from ..pronouns.links import Link
from ..pronouns.reading import Reading
from ..settings import Settings
from ..speech.cues import ELSEWHERE, NOT_SPEECH, cue_choices
from ..speech.dialogue import Dialogue
from ..speech.model import ENCODER_ROUNDS, ROUNDS, SpeechModel
from ..speech.narrators import narrator_choices
from ..syntax.tokens import Tokens
from ..tables.lookup import TableLookup
from .alignment import MentionGold
from .dataset import RIGHT, WRONG, Dataset, Labelled
from .examples import Parsed, in_batches
from .network import fit_network
from .speech_gold import SpeechGold, by_majority

_SHORT_TEXT, _FLAT_EVERY = 400, 4
# What a round with the encoder reads. It has few texts to learn from.
_BLENDED = ("encoder", "belief", "cue.own", "cue.options", "entity.named", "quotation.opens_turn")


class Batch(NamedTuple):
    gold: SpeechGold
    links: list[Link]


def prepare(
    examples: Sequence[Parsed],
    tables: Bundle,
    resolver: DefaultModel,
    reading: Reading,
    encoder: Encoder | None = None,
) -> Iterator[Batch]:
    """Some short texts lose their paragraphs, so that the model can do without."""
    for chunk in in_batches(examples):
        tokens = Tokens([example.doc for example in chunk])
        sizes = np.array([len(example.doc) for example in chunk])
        tokens.forget_paragraphs((sizes < _SHORT_TEXT) & (sizes % _FLAT_EVERY == 0))
        discourse = Discourse(tokens, TableLookup(tables), reading, encoder)
        texts, links = [example.labels for example in chunk], resolver.predict(discourse).links
        yield Batch(
            SpeechGold(discourse, MentionGold(discourse.mentions, texts), texts, links), links
        )


def _fit(name: str, examples: Iterable[Labelled], section: str, settings: Settings) -> Bundle:
    network = fit_network(Dataset.pack(examples), settings[section], settings["training"]["seed"])
    return network.bundled(name)


def _of_quotations(gold: SpeechGold, choices: Choices, labels: np.ndarray) -> Labelled:
    options = np.zeros((len(gold.spoken), 2), np.int8)
    options[:, NOT_SPEECH] = ~gold.spoken
    options[:, ELSEWHERE] = gold.spoken & (
        np.bincount(choices.query_of, labels == RIGHT, len(options)) == 0
    )
    return Labelled(choices, labels, options, gold.labelled * 1.0, np.zeros(len(options), np.int64))


def train_cues(batches: Iterable[Batch], settings: Settings) -> Bundle:
    def examples() -> Iterator[Labelled]:
        for gold, _ in batches:
            mention, choices = cue_choices(gold.discourse.speech.people)
            yield _of_quotations(gold, choices, gold.of_mentions(choices.query_of, mention))

    return _fit("cues", examples(), "cue_network", settings)


def train_narrators(batches: Sequence[Batch], settings: Settings) -> Bundle:
    examples = []
    for gold, _ in batches:
        speech, mentions = gold.discourse.speech, gold.discourse.mentions
        first, candidates, choices = narrator_choices(speech)
        chain = _narrator_chains(gold)[mentions.doc[first]]
        own = chain[choices.query_of]
        labels = ((own >= 0) & (gold.of_entity[candidates] == own)).astype(np.int8)
        nobody = np.bincount(choices.query_of, labels, len(first)) == 0
        has_choice = np.isin(np.arange(len(first)), choices.query_of) * 1.0
        examples.append(
            Labelled(choices, labels, nobody[:, None].astype(np.int8), has_choice, first * 0)
        )
    return _fit("narrators", examples, "narrator_network", settings)


def _narrator_chains(gold: SpeechGold) -> np.ndarray:
    """By Doc: the chain that most of its narrating pronouns are in, or -1."""
    narrating, mentions = gold.discourse.speech.narrating(), gold.discourse.mentions
    return by_majority(mentions.doc[narrating], gold.chain[narrating], len(mentions.tokens.docs))


def share_of_one_narrator(batches: Iterable[Batch]) -> float:
    """Of the labelled I, me and my outside quotations and turns."""
    same = []
    for gold, _ in batches:
        narrating = gold.discourse.speech.narrating()
        narrating = narrating[gold.chain[narrating] >= 0]
        same += list(
            gold.chain[narrating] == _narrator_chains(gold)[gold.discourse.mentions.doc[narrating]]
        )
    return round(float(np.mean(same)), 3)


class _Scene:
    """A batch's dialogue, with the beliefs of the rounds so far."""

    def __init__(self, batch: Batch) -> None:
        self.gold, discourse = batch.gold, batch.gold.discourse
        narrators = find_narrators(discourse)
        identities = find_identities(discourse, batch.links, narrators)
        self.dialogue = dialogue = Dialogue(discourse.speech, identities, discourse.heard)
        self.beliefs: np.ndarray | None = None
        entity, doc = dialogue.entity, discourse.mentions.doc[dialogue.entity]
        self._named = discourse.entities.history.named[entity] | (entity == narrators.entity[doc])
        of_entity = self.gold.of_entity[entity]
        self._chain = np.where(
            entity == narrators.entity[doc], _narrator_chains(self.gold)[doc], of_entity
        )
        # An entity that has no label of its own is whom its "said" shows it to be.
        cues = discourse.speech.cues
        tags = self.gold.of_mentions(cues.quotation, cues.mention) == RIGHT
        which, tagged, share = identities.of(cues.mention[tags])
        keys = (cues.quotation[tags][which] << 32 | tagged)[share > 0.5]
        self._tagged = np.isin(dialogue.query_of << 32 | entity, keys) & (self._chain < 0)

    def _labels(self, parties: np.ndarray, tagged: np.ndarray | bool) -> np.ndarray:
        """A name is wanted where there is one."""
        query_of = self.dialogue.query_of
        right = ((self._chain == parties[query_of]) | tagged) & (parties[query_of] >= 0)
        has_name = np.bincount(query_of, right & self._named, len(parties))[query_of] > 0
        return np.where(right & (self._named | ~has_name), RIGHT, WRONG).astype(np.int8)

    def speakers(self) -> Labelled:
        return _of_quotations(
            self.gold,
            self.dialogue.choices(self.beliefs),
            self._labels(self.gold.speaker, self._tagged),
        )

    def addressees(self) -> Labelled:
        gold, query_of = self.gold, self.dialogue.query_of
        labels = self._labels(gold.addressee, False)
        nobody = np.bincount(query_of, labels, len(gold.spoken)) == 0
        # LitBank does not label them; an article, which has no labelled pronouns, has none.
        docs = gold.discourse.speech.people.quotations.doc
        known = ~gold.has_pronouns[docs]
        return Labelled(
            self.dialogue.choices(self.beliefs),
            labels,
            nobody[:, None].astype(np.int8),
            gold.labelled * known * 1.0,
            docs,
        )

    def advance(self, network: Network) -> None:
        self.beliefs = network.probabilities(self.dialogue.choices(self.beliefs))[0]


def _scenes(batches: Iterable[Batch]) -> list[_Scene]:
    return [_Scene(batch) for batch in batches if batch.gold.labelled.any()]


def train_speakers(batches: Iterable[Batch], settings: Settings) -> Bundle:
    scenes, model = _scenes(batches), Bundle("model", {}, {})
    for name in ROUNDS:
        model |= _fit(name, (scene.speakers() for scene in scenes), "speaker_network", settings)
        for scene in scenes:
            scene.advance(Network.read(name, model.meta, model.arrays))
    return model | _fit(
        "addressees", (scene.addressees() for scene in scenes), "speaker_network", settings
    )


def train_blends(unseen: Iterable[Batch], speech: SpeechModel, settings: Settings) -> Bundle:
    """The encoder may not have learnt from these texts."""
    scenes, model = _scenes(unseen), Bundle("model", {}, {})
    for name in ROUNDS:
        for scene in scenes:
            scene.advance(speech.networks[name])
    for name in ENCODER_ROUNDS:
        data = Dataset.pack(
            (scene.speakers() for scene in scenes),
            keep=lambda name: name in _BLENDED or family_of(name) in _BLENDED,
        )
        network = fit_network(data, settings["blend_network"], settings["training"]["seed"])
        model |= network.bundled(name)
        for scene in scenes:
            scene.advance(network)
    return model
