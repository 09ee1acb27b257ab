"""What `spacy train` calls: the corpus reader and the registered trainers."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ..bundles import Bundle
from ..components.sources import OUR_FACTORIES
from ..corpora.docbin import labelled_doc, labels_of
from ..corpora.labels import LabelledText
from ..corpora.reading import read_labelled
from ..errors import PathcorefError
from ..settings import load_settings
from .examples import Parsed
from .trainers import teaches, train_component


def labelled_corpus(
    path: str | None, reader: str | None
) -> Callable[[Language], Iterator[Example]]:
    @cache
    def texts() -> list[LabelledText]:
        if path is None:
            raise PathcorefError("No corpus was given. Pass --paths.train and --paths.dev.")
        return read_labelled(path, reader)

    return lambda nlp: (Example(nlp.make_doc(t.text), labelled_doc(t, nlp)) for t in texts())


def reference_labels(examples: Iterable[Example]) -> Iterator[tuple[LabelledText, Example]]:
    for number, example in enumerate(examples, 1):
        yield labels_of(example.reference, str(number), f"example {number}"), example


def _train(
    architecture: str,
    component: str,
    examples: Iterable[Example],
    nlp: Language,
    tables: Bundle,
    base: Bundle | None,
    settings: str | None,
) -> Bundle:
    texts = [text for text, _ in reference_labels(examples) if teaches(text, component)]
    docs = map(nlp.make_doc, (text.text for text in texts))
    # The frozen components are disabled while ours are initialised, so they are run by name.
    for name, step in nlp.components:
        if nlp.get_pipe_meta(name).factory not in (*OUR_FACTORIES, "senter"):
            docs = map(step, docs)
    parsed = list(map(Parsed, texts, docs))
    options = load_settings("training.cfg", Path(settings) if settings else None)
    model, report = train_component(component, architecture, parsed, tables, options, base)
    print(report)
    return model


train_default = partial(_train, "default")
train_paper = partial(_train, "paper")
