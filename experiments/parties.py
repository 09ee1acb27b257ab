"""Whom I, you and we are linked to outside quotations."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from spacy_pathcoref.components.long_texts import Source, parse_sources
from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import Scored
from spacy_pathcoref.syntax import lexicon
from spacy_pathcoref.syntax.pipelines import DEFAULT_PIPELINE, load_pipeline
from spacy_pathcoref.training.examples import Parsed

from .workbench import Workbench
from .written import written_texts

_GROUPS = {"I": lexicon.SPEAKER, "you": lexicon.ADDRESSEE, "we": lexicon.SPEAKERS}
_LOWER_EVERY = 4


def written_examples(split: str, vary: bool = False) -> list[Parsed]:
    """As `resolve_texts` reads them. `vary` adds `nlp(text)`'s parses, some in lower case."""
    nlp, texts = load_pipeline(DEFAULT_PIPELINE), list(written_texts("parties", split))
    sources = (Source(t.text, "email" if t.text.startswith("From:") else "text") for t in texts)
    examples = list(map(Parsed, texts, parse_sources(nlp, sources)))
    if vary:
        plain = [text for text in texts if not text.text.startswith("From:")]
        lowered = (replace(text, text=text.text.lower()) for text in plain[::_LOWER_EVERY])
        plain += [text for text in lowered if text.text.isascii()]
        examples += map(Parsed, plain, nlp.pipe(text.text for text in plain))
    return examples


def outcomes(scored: Scored) -> Iterator[tuple[int, bool, bool, bool]]:
    """By pronoun: its group, whether it has a named referent, was linked, and rightly."""
    for labels, doc in scored:
        chain_at = {m.start: m.chain for m in labels.mentions if not m.noun}
        names = [mention for mention in labels.mentions if mention.noun]
        for token in doc:
            group = lexicon.GROUP_OF.get(token.lower_, -1)
            if group >= lexicon.SPEAKER and token.tag_.startswith("PRP"):
                own = [name for name in names if name.chain == chain_at.get(token.idx)]
                found = token._.coref and token._.coref.referent
                right = found and any(
                    n.start < found.end_char and found.start_char < n.end for n in own
                )
                yield group, bool(own), bool(found), bool(right)


def run(bench: Workbench) -> Figures:
    rows = []
    for split in ("dev", "report"):
        counts = Counter[tuple[int, str]]()
        for group, named, linked, right in outcomes(bench.run(written_examples(split))):
            counts.update({(group, "all"): 1, (group, "named"): named})
            counts.update({(group, "linked"): linked, (group, "right"): right})
        for word, group in _GROUPS.items():
            n, n_named, n_linked, n_right = (
                counts[group, k] for k in ("all", "named", "linked", "right")
            )
            shares = (percent(n_right / max(whole, 1)) for whole in (n_linked, n_named))
            rows.append([split, word, str(n), str(n_named), *shares])
    yield (
        "parties",
        table(["Split", "Pronoun", "Cases", "With a name", "Precision", "Recall"], rows),
    )
