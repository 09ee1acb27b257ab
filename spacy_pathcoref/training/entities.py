"""Trains the entity model, and the networks that blend it with the encoder."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..bundles import Bundle
from ..encoding.evidence import Heard
from ..encoding.stage import encode
from ..entities.form_features import FormFeatures
from ..entities.genders import look_up_genders
from ..entities.linking import Caution, Found, Linking
from ..entities.model import (
    TASKS,
    VECTORS,
    blend_choices,
    description_evidence,
    find_descriptions,
    name_evidence,
)
from ..entities.name_features import name_choices
from ..entities.names import link_names
from ..entities.strangers import form_pairs, stranger_choices
from ..entities.traits import Traits
from ..models.encoder.runtime import Encoder
from ..models.network import Network
from ..models.vectors import Vectors
from ..settings import Settings
from ..syntax.mentions import Mentions
from ..syntax.quotes import find_quotes
from ..syntax.tokens import Tokens
from ..tables.lookup import TableLookup
from .alignment import MentionGold
from .dataset import UNKNOWN, WRONG, Dataset, Labelled
from .examples import Coverage, Parsed, in_batches
from .network import fit_network
from .noun_gold import NounGold
from .vectors import fit_vectors

_USES_OF_A_FORM = 5  # a novel's heroine counts as about so many uses of her name
# On texts that it has learnt from, the name network joins strangers only if it is made rash.
_RASH = (Caution(0.4, 0.0), Caution(0.1, 0.0))


class Batch(NamedTuple):
    traits: Traits
    gold: NounGold
    heard: Heard | None
    describes: bool  # whether its descriptions are labelled

    def labelled(self, found: Found, weights: np.ndarray | float = 1.0) -> Labelled:
        labels = self.gold.of_choices(found.queries, found.choices.query_of, found.candidates)
        weights = weights * self.gold.weighs[found.queries]
        return Labelled(found.choices, *labels, weights, np.zeros(len(found.queries), np.int64))

    def names(self) -> Found:
        return name_choices(self.traits, FormFeatures(self.traits))

    def labelled_names(self, found: Found) -> Labelled:
        """A sample of each form's uses."""
        forms = self.traits.forms
        own = forms.of_name[forms.names.searchsorted(found.queries)]
        drawn = (
            np.random.default_rng(len(own)).random(len(own)) * forms.count[own] < _USES_OF_A_FORM
        )
        return self.labelled(found, drawn)

    def linked(self, names: Network, caution: Caution, strangers: Network | None = None) -> Linking:
        """With only the names linked."""
        linking, of_forms = Linking(len(self.traits.mentions)), FormFeatures(self.traits)
        found = name_choices(self.traits, of_forms)
        link_names(
            self.traits, linking, found, names.scores(found.choices), caution, of_forms, strangers
        )
        return linking

    def labelled_strangers(self, names: Network, caution: Caution) -> Labelled:
        forms, anchor = self.traits.forms, np.array(self.linked(names, caution).anchor)
        pairs = form_pairs(self.traits, anchor)
        choices = stranger_choices(self.traits, FormFeatures(self.traits), pairs, anchor)
        # A form stands for what its first labelled use does.
        use, marked = forms.first.copy(), np.flatnonzero(self.gold.chain[forms.names] >= 0)[::-1]
        use[forms.of_name[marked]] = forms.names[marked]
        one, other = use[pairs.lower], use[pairs.higher]
        labels = self.gold.of_pairs(one, other)
        weights = (labels != UNKNOWN) * self.gold.weighs[one]
        return Labelled(
            choices, labels, (labels == WRONG).astype(np.int8)[:, None], weights, one * 0
        )


def prepare(
    examples: Sequence[Parsed], tables: Bundle, settings: Settings, encoder: Encoder | None = None
) -> Iterator[Batch]:
    """Some texts lose their named entities, so that the model can do without."""
    random, lookup = np.random.default_rng(settings["training"]["seed"]), TableLookup(tables)
    for chunk in in_batches(examples):
        tokens = Tokens([example.doc for example in chunk])
        tokens.forget_entities(random.random(len(chunk)) < settings["entities"]["without_entities"])
        mentions = Mentions(tokens)
        traits = Traits(
            mentions, lookup, look_up_genders(mentions, lookup.gender), find_quotes(tokens)
        )
        gold = NounGold(MentionGold(mentions, [example.labels for example in chunk]), chunk)
        heard = Heard(mentions, encode(mentions, encoder)) if encoder else None
        yield Batch(traits, gold, heard, any(e.coverage > Coverage.ALIASES for e in chunk))


def train_entities(
    corpora: Iterable[Sequence[Parsed]], tables: Bundle, settings: Settings
) -> Bundle:
    """No batch holds two corpora, for one may label descriptions and the other not."""
    batches = [batch for examples in corpora for batch in prepare(examples, tables, settings)]
    seed, options = settings["training"]["seed"], settings["entities"]
    vectors = fit_vectors(
        tables, settings["vectors"]["width"], seed=seed, **settings["noun_vectors"]
    )
    caution = {task: options[f"{task}_caution"] for task in TASKS}
    data = Dataset.pack(batch.labelled_names(batch.names()) for batch in batches)
    names = fit_network(data, settings["name_network"], seed)
    data = Dataset.pack(
        batch.labelled_strangers(names, rash) for batch in batches for rash in _RASH
    )
    strangers = fit_network(data, settings["stranger_network"], seed)
    described = (batch for batch in batches if batch.describes)
    named = (
        (b, b.linked(names, Caution(*caution["names"]), strangers).entities()) for b in described
    )
    data = Dataset.pack(
        b.labelled(find_descriptions(b.traits, entity, vectors, None)) for b, entity in named
    )
    descriptions = fit_network(data, settings["description_network"], seed)
    model = Bundle("model", {"caution": caution}, vectors.named(VECTORS))
    return (
        model
        | names.bundled("names")
        | strangers.bundled("strangers")
        | descriptions.bundled("descriptions")
    )


def continue_names(
    corpora: Iterable[Sequence[Parsed]], base: Bundle, tables: Bundle, settings: Settings
) -> Bundle:
    """Only the name network goes on training. A new one would decide a novel's close cases anew."""
    start = Network.read("names", base.meta, base.arrays)
    batches = (batch for examples in corpora for batch in prepare(examples, tables, settings))
    data = Dataset.pack((b.labelled_names(b.names()) for b in batches), layout=start.layout)
    gently = settings["name_network"] | settings["continuing_names"]
    names = fit_network(data, gently, settings["training"]["seed"], start=start)
    return base | names.bundled("names")


def train_blends(unseen: Sequence[Batch], model: Bundle, settings: Settings) -> Bundle:
    """Neither the model nor the encoder may have learnt from these texts."""
    vectors, caution = Vectors(model.arrays, VECTORS), Caution(*model.meta["caution"]["names"])
    names, descriptions, strangers = (
        Network.read(name, model.meta, model.arrays) for name in (*TASKS, "strangers")
    )
    examples: dict[str, list[Labelled]] = {task: [] for task in TASKS}
    for batch in unseen:
        traits, heard = batch.traits, batch.heard
        assert heard is not None
        found = batch.names()
        blended = blend_choices(
            found, *names.scores(found.choices), name_evidence(traits, found, heard)
        )
        examples["names"].append(batch.labelled_names(found._replace(choices=blended)))
        entity = batch.linked(names, caution, strangers).entities()
        found = find_descriptions(traits, entity, vectors, heard)
        evidence = description_evidence(traits, entity, found, heard)
        blended = blend_choices(found, *descriptions.scores(found.choices), evidence)
        examples["descriptions"].append(batch.labelled(found._replace(choices=blended)))
    seed = settings["training"]["seed"]
    of_names, of_descriptions = (
        fit_network(Dataset.pack(examples[task]), settings["blend_network"], seed).bundled(
            f"{task}_blend"
        )
        for task in TASKS
    )
    return of_names | of_descriptions
