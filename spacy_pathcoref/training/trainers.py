"""Which function trains which component, and on which of the labelled texts."""

from collections.abc import Sequence

from ..bundles import Bundle
from ..corpora.labels import LabelledText
from ..errors import PathcorefError
from ..ones.default import DefaultClassifier, DefaultResolver
from ..pronouns.default import DefaultModel
from ..settings import Settings
from . import default_pronouns, ones, paper_pronouns
from .examples import Parsed, TooLittleData
from .remembering import remember

_TRAINERS = {
    "default": {
        "pronoun_resolver": default_pronouns.train,
        "one_classifier": ones.train_classifier,
        "one_anaphor_resolver": ones.train_resolver,
    },
    "paper": {
        "pronoun_resolver": paper_pronouns.train,
        "one_classifier": ones.train_paper_classifier,
        "one_anaphor_resolver": ones.train_paper_resolver,
    },
}
_ADAPTABLE = [model.ARCHITECTURE for model in (DefaultModel, DefaultClassifier, DefaultResolver)]
_SKIPPED_SHOWN = 5


def teaches(text: LabelledText, component: str) -> bool:
    if component != "pronoun_resolver":
        return bool(text.ones)
    return bool(text.pronouns or text.choices or any(m.placed for m in text.mentions))


def train_component(
    component: str,
    architecture: str,
    examples: Sequence[Parsed],
    tables: Bundle,
    settings: Settings,
    base: Bundle | None = None,
) -> tuple[Bundle, str]:
    """The model, and a report of the labels that it used and skipped."""
    if base and "encoder" in base.meta:
        raise PathcorefError(
            "The accurate model's components share one encoder, so they are trained together. "
            "Use `pathcoref train --base accurate`, without --architecture."
        )
    if base and (architecture != "default" or base.meta["architecture"] not in _ADAPTABLE):
        raise PathcorefError(
            "Only a default model can be built on. Leave out the base, or use one."
        )
    examples = [example for example in examples if teaches(example.labels, component)]
    if not examples:
        raise PathcorefError(f"No text has labels for {component}. Add some, or leave it out.")
    skipped: list[str] = []
    try:
        model = _TRAINERS[architecture][component](examples, tables, settings, skipped, base)
        learnt = report(component, model.meta.get("adapted_on", model.meta["trained_on"]), skipped)
    except TooLittleData as error:
        if base is None:
            raise
        model, learnt = base, "\n".join([f"{component}: {error.shortage}", *_places(skipped)])
    if base is None:
        return model, learnt
    answers, remembered = remember(component, base, examples, tables)
    return model | answers, f"{learnt}\n{remembered}"


def report(trained: str, n_labels: int, skipped: Sequence[str]) -> str:
    line = f"{trained}: trained on {n_labels} examples, skipped {len(skipped)} labels"
    return "\n".join([line, *_places(skipped)])


def _places(skipped: Sequence[str]) -> list[str]:
    shown = [f"  {place}" for place in skipped[:_SKIPPED_SHOWN]]
    return shown + ["  ..."] * (len(skipped) > _SKIPPED_SHOWN)
