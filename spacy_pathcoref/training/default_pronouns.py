"""Trains the default pronoun model: links first, then entities on the model's own histories."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..bundles import Bundle
from ..errors import PathcorefError
from ..models.network import Network, family_of
from ..models.vectors import Vectors
from ..pronouns.default import DefaultModel, decide, link_scores, speaker_links
from ..pronouns.link_features import MISSING, SPLIT, LinkFeatures
from ..pronouns.ranking import Blend, EntityRanking, LinkScores
from ..pronouns.scene import Scene
from ..pronouns.speakers import RULES
from ..settings import Settings
from ..syntax.tokens import Tokens
from ..tables.lookup import Evidence
from .alignment import Gold
from .dataset import RIGHT, UNKNOWN, WRONG, Dataset, Labelled
from .examples import Parsed, in_batches, require_enough
from .network import fit_network
from .vectors import fit_vectors

_FEWEST_PRONOUNS = 200
_FEWEST_TO_ADAPT = 20


@dataclass
class Batch:
    gold: Gold
    weights: np.ndarray  # by pronoun
    groups: np.ndarray
    candidates: np.ndarray | None = None


def prepare(
    examples: Sequence[Parsed], evidence: Evidence, settings: Settings, skipped: list[str]
) -> list[Batch]:
    """Some texts lose their named entities, so that the model can do without."""
    random = np.random.default_rng(settings["training"]["seed"])
    batches, n_texts = [], 0
    for chunk in in_batches(examples):
        tokens = Tokens([example.doc for example in chunk])
        tokens.forget_entities(random.random(len(chunk)) < settings["pronouns"]["without_entities"])
        scene = Scene(tokens, evidence)
        if len(scene.pronouns):
            gold = Gold(scene, [example.labels for example in chunk], skipped)
            doc = scene.mentions.doc[scene.pronouns]
            weights = np.array([example.weight for example in chunk])[doc]
            batches.append(Batch(gold, weights * gold.labelled[scene.pronouns], doc + n_texts))
        n_texts += len(chunk)
    return batches


def link_examples(batches: list[Batch], vectors: Vectors) -> Iterator[Labelled]:
    for batch in batches:
        gold, scene = batch.gold, batch.gold.scene
        choices, batch.candidates = LinkFeatures(scene, vectors)(scene.pronouns)
        query_of, n_queries = choices.query_of, len(scene.pronouns)
        labels = gold.of_pairs(scene.pronouns[query_of], batch.candidates)
        # After "Ann is a surgeon", some corpora let "she" link to the predicate. Users want Ann.
        predicate = scene.tokens.dep_in("attr oprd")[scene.mentions.head[batch.candidates]]
        has_other = np.bincount(query_of, (labels == RIGHT) & ~predicate, n_queries) > 0
        labels[(labels == RIGHT) & predicate & has_other[query_of]] = WRONG
        has_right = np.bincount(query_of, labels == RIGHT, n_queries) > 0
        unsure = ~has_right & gold.among_names[scene.pronouns]
        options = gold.of_options(scene.pronouns, has_right)
        yield Labelled(choices, labels, options, batch.weights * ~unsure, batch.groups)


def out_of_fold_links(data: Dataset, batches: list[Batch], settings: Settings) -> list[LinkScores]:
    """Each text's links by a network that never saw it, as a user's texts will be."""
    pairs, options = np.zeros(len(data.query_of)), np.zeros(data.option_labels.shape)
    n_folds, seed = settings["pronouns"]["folds"], settings["training"]["seed"]
    for fold in range(n_folds):
        held = data.groups % n_folds == fold
        network = fit_network(data, settings["link_network"], seed, queries=np.flatnonzero(~held))
        pairs[held[data.query_of]], options[held] = data.scores(network, np.flatnonzero(held))
    found, start = [], 0
    for batch in batches:
        end = start + len(batch.weights)
        rows = slice(*data.query_of.searchsorted([start, end]))
        assert batch.candidates is not None
        found.append(
            link_scores(
                batch.candidates, data.query_of[rows] - start, pairs[rows], options[start:end]
            )
        )
        start = end
    return found


def entity_examples(
    batch: Batch, links: LinkScores, network: Network | None, blend: Blend
) -> Labelled:
    gold, scene = batch.gold, batch.gold.scene
    ranking = EntityRanking(scene, links, network, blend, record=True)
    n_queries = len(scene.pronouns)
    choices = ranking.choices(0, n_queries)
    entity, referent = np.array([b[1:3] for _, beliefs in ranking.rows or () for b in beliefs]).T
    pronoun = scene.pronouns[choices.query_of]
    labels = np.where(referent >= 0, gold.of_pairs(pronoun, referent), WRONG)
    option = np.where(entity < 0, ~entity, SPLIT)
    labels[(referent < 0) & gold.options[pronoun, option]] = RIGHT
    found = np.bincount(choices.query_of, labels == RIGHT, n_queries) > 0
    labels[(entity == ~MISSING) & ~found[choices.query_of]] = RIGHT
    doubtful = np.bincount(choices.query_of, labels == UNKNOWN, n_queries) > 0
    usable = found | ~(doubtful | gold.among_names[scene.pronouns])
    return Labelled(
        choices, labels, np.zeros((n_queries, 0), np.int8), batch.weights * usable, batch.groups
    )


def rule_precision(
    batches: list[Batch], links: list[LinkScores], network: Network, blend: Blend
) -> dict[str, float]:
    """How often each rule for speakers is right, given that the pronoun it builds on is."""
    right, expected = defaultdict[str, float](float), defaultdict[str, float](float)
    for batch, scores in zip(batches, links, strict=True):
        gold = batch.gold
        if ((gold.scene.mentions.group > 3) & (gold.chain >= 0)).any():
            third_person = decide(EntityRanking(gold.scene, scores, network, blend), 0.0)
            for rule, link in speaker_links(gold.scene, third_person, dict.fromkeys(RULES, 1.0)):
                if gold.chain[link.pronoun] >= 0:
                    right[rule] += gold.chain[link.pronoun] == gold.chain[link.referent]
                    expected[rule] += link.confidence
    return {
        rule: round(min(float(right[rule] + 1.8) / (expected[rule] + 2), 0.98), 3) for rule in RULES
    }


def train(
    examples: Sequence[Parsed],
    tables: Bundle,
    settings: Settings,
    skipped: list[str],
    base: Bundle | None = None,
) -> Bundle:
    seed, options = settings["training"]["seed"], settings["pronouns"]
    batches = prepare(examples, Evidence(tables), settings, skipped)
    n_labels = sum(int(np.count_nonzero(batch.weights)) for batch in batches)
    require_enough(n_labels, _FEWEST_TO_ADAPT if base else _FEWEST_PRONOUNS, "pronouns", base)
    if base:
        model = DefaultModel(base)
        data = Dataset.pack(link_examples(batches, model.vectors), layout=model.link_network.layout)
        adapting = settings["link_network"] | settings["adapting"]
        adapted = fit_network(data, adapting, seed, start=model.link_network)
        return Bundle(
            "model", base.meta | {"adapted_on": n_labels}, base.arrays | adapted.arrays("links")
        )

    if (
        len({group % options["folds"] for b in batches for group in b.groups[b.weights > 0]})
        < options["folds"]
    ):
        raise PathcorefError(
            "Too little data: training holds some texts out in turn, so it needs several with "
            "labels. Split the text into documents, or use --base default."
        )
    vectors = fit_vectors(tables, seed=seed, **settings["vectors"])
    data = Dataset.pack(
        link_examples(batches, vectors), keep=lambda name: family_of(name) not in options["without"]
    )

    links = out_of_fold_links(data, batches, settings)
    link_network, entity_network = fit_network(data, settings["link_network"], seed), None
    del data
    blend = Blend(*options["blend"])
    for _ in range(options["rounds"]):
        histories = (
            entity_examples(*pair, entity_network, blend)
            for pair in zip(batches, links, strict=True)
        )
        entity_network = fit_network(Dataset.pack(histories), settings["entity_network"], seed)
    assert entity_network is not None
    meta = {
        "architecture": DefaultModel.ARCHITECTURE,
        "links": link_network.layout,
        "entities": entity_network.layout,
        "speaker_rules": rule_precision(batches, links, entity_network, blend),
        "blend": list(blend),
        "trained_on": n_labels,
    }
    return Bundle(
        "model",
        meta,
        vectors.arrays | link_network.arrays("links") | entity_network.arrays("entities"),
    )
