"""The name of a narrator: one that others call out beside "I said", and that is seldom narrated."""

import numpy as np

from ..models.features import Choices, Features, damped
from ..syntax.mentions import NAME
from .stage import Speech


def narrator_choices(speech: Speech) -> tuple[np.ndarray, np.ndarray, Choices]:
    """Each narrator's first pronoun; and for each pair the entity that it may be."""
    people, cues = speech.people, speech.cues
    mentions, quotations, entity = people.mentions, people.quotations, people.entities.of_mention
    narrating = speech.narrating()
    docs, first, n_pronouns = np.unique(
        mentions.doc[narrating], return_index=True, return_counts=True
    )
    is_narrator = np.zeros(len(mentions), bool)
    is_narrator[narrating] = True
    turn = np.append(quotations.turn, -1)
    n_turns = turn.max() + 3
    own_cue = cues.probability * is_narrator[cues.mention]
    speaks = np.minimum(np.bincount(turn[cues.quotation], own_cue, n_turns), 1)
    other_speaks = np.minimum(
        np.bincount(turn[cues.quotation], cues.probability - own_cue, n_turns), 1
    )

    named, quoted, at = mentions.kind == NAME, people.quoted_in >= 0, turn[people.quoted_in]
    called = named & quoted & people.called
    beside = np.maximum(speaks[at - 1], speaks[at + 1])
    sentence_has_narrator = np.isin(mentions.sentence, mentions.sentence[narrating])
    by_mention = {
        "called.all": called,
        "called.beside_narrator": called * beside * (1 - speaks[at]),
        "called.between_narrator": called * speaks[at - 1] * speaks[at + 1],
        "called.by_narrator": called * speaks[at],
        "called.by_another": called * other_speaks[at],
        "named.by_narrator": named & people.names_itself & ~quoted,
        "named.in_own_speech": (named & people.names_itself & quoted) * speaks[at],
        "named.in_narration": named & ~quoted & ~people.names_itself,
        "named.as_subject": named & ~quoted & people.subject,
        "named.with_narrator": named & ~quoted & ~people.names_itself & sentence_has_narrator,
        "named.in_speech": named & quoted & ~called,
        "named.as_speaker": np.bincount(cues.mention, cues.probability, len(mentions)) * named,
    }
    totals = {
        name: np.bincount(entity, values, len(mentions)) for name, values in by_mention.items()
    }
    possible = (
        totals["called.all"] + totals["named.by_narrator"] + totals["named.in_own_speech"]
    ) > 0
    candidates = np.flatnonzero(possible & np.isin(mentions.doc, docs))
    query_of = docs.searchsorted(mentions.doc[candidates])
    counts = {name: total[candidates] for name, total in totals.items()}
    pairs = {name: damped(count, 40) for name, count in counts.items()}
    n_called, near = counts["called.all"], counts["called.beside_narrator"]
    pairs |= {
        "called.share": n_called / (n_called + counts["named.in_narration"] + 0.5),
        "called.share_beside": near / (n_called + 0.5),
        "called.share_of_doc": near / (np.bincount(query_of, near)[query_of] + 0.5),
        "named.human": people.entities.human[candidates],
    }
    queries = Features(len(docs), {"narrator.pronouns": damped(n_pronouns, 40)})
    choices = Choices(
        queries,
        Features(len(candidates)),
        Features(len(candidates), pairs),
        query_of,
        np.arange(len(candidates)),
    )
    return narrating[first], candidates, choices
