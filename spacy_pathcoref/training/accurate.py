"""Builds the accurate models around a trained encoder."""

from collections.abc import Sequence

from ..bundles import Bundle
from ..models.encoder.runtime import Encoder
from ..models.network import Network
from ..models.vectors import Vectors
from ..ones.accurate import AccurateClassifier, AccurateResolver
from ..pronouns.accurate import AccurateModel
from ..pronouns.encoder_features import SamenessFeatures, WiderCandidateFinder, blend_choices
from ..pronouns.link_features import LinkChoices, LinkFeatures
from ..pronouns.link_scores import LinkScores
from ..pronouns.reading import Reading
from ..settings import Settings
from ..tables.lookup import TableLookup
from .dataset import Dataset
from .default_pronouns import labelled_links
from .examples import Parsed
from .network import fit_network
from .pronoun_entities import Linked, train_entities
from .pronoun_links import count_labels, link_examples, prepare
from .vectors import fit_vectors


def train_links(examples: Sequence[Parsed], tables: Bundle, settings: Settings) -> Bundle:
    """The vectors and the link network, which need no encoder."""
    seed = settings["training"]["seed"]
    batches = list(prepare(examples, TableLookup(tables), settings, []))
    vectors = fit_vectors(tables, seed=seed, **settings["vectors"])
    data = Dataset.pack(labelled_links(batches, vectors))
    network = fit_network(data, settings["link_network"], seed)
    meta = {"links": network.layout, "trained_on": count_labels(batches)}
    return Bundle("model", meta, vectors.arrays | network.arrays("links"))


def train_pronouns(
    unseen: Sequence[Parsed], links: Bundle, encoder: Encoder, tables: Bundle, settings: Settings
) -> Bundle:
    """Neither the links nor the encoder may have learnt from these texts. `links` may hold the
    blends for entities and speech too."""
    settings = settings | {
        section: settings[section] | settings[f"accurate_{section}"]
        for section in ("pronouns", "entity_network")
    }
    vectors, link_network = Vectors(links.arrays), Network.read("links", links.meta, links.arrays)
    batches = list(prepare(unseen, TableLookup(tables), settings, [], encoder, Reading.of(links)))
    blending: list[LinkChoices] = []
    for batch in batches:
        discourse = batch.discourse
        found = LinkFeatures(discourse, vectors, WiderCandidateFinder(discourse))(
            discourse.pronouns
        )
        choices = blend_choices(found, *link_network.scores(found.choices))
        blending.append(found._replace(choices=choices))
    data = Dataset.pack(map(link_examples, batches, blending))
    network = fit_network(data, settings["blend_network"], settings["training"]["seed"])
    linked = [
        Linked(batch, LinkScores.of(found.scored(*network.scores(found.choices))), SamenessFeatures)
        for batch, found in zip(batches, blending, strict=True)
    ]
    rest = train_entities(linked, settings)
    meta = {"architecture": AccurateModel.ARCHITECTURE, "blending": network.layout}
    arrays = links.arrays | network.arrays("blending") | rest.arrays
    return Bundle("model", meta | links.meta | rest.meta, arrays)


def one_models(classifier: Bundle, resolver: Bundle, settings: Settings) -> tuple[Bundle, Bundle]:
    """From the default models for "one"."""
    options = settings["accurate_ones"]
    uses = {"architecture": AccurateClassifier.ARCHITECTURE, "trust": options["use_trust"]}
    senses = {
        "architecture": AccurateResolver.ARCHITECTURE,
        "trust": options["sense_trust"],
        "thresholds": settings["one_thresholds"] | {"step_two_weight": options["step_two_weight"]},
    }
    return (
        Bundle("model", classifier.meta | uses, classifier.arrays),
        Bundle("model", resolver.meta | senses, resolver.arrays),
    )
