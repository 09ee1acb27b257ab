"""What the speakers tell of "she said", of "said the girl", and of a quoted "he"."""

from collections import defaultdict

import numpy as np

from ..pronouns.links import Choice, Link
from ..syntax import lexicon
from .voices import Voices

_OF_ADDRESSEE = 0.1  # how seldom the one spoken to is called "he" or "she"
_UNLISTED = 0.05  # of what a party loses, the share that goes to none of the candidates
_PLAIN_CUE = 0.8  # from this probability, a cue's mention is the speaker itself
_LIKELY, _SURE_SPEAKER = 0.5, 0.8
_FARTHEST = 500  # mentions


def agree_with_cues(voices: Voices, may_relink: bool) -> None:
    """In `"No," she said`, "she" and the speaker are one: the surer of the two decides."""
    speech, named = voices.discourse.speech, voices.discourse.entities.history.named
    cues = speech.cues
    plain = (cues.probability > _PLAIN_CUE) & speech.people.says[cues.mention]
    described = defaultdict(list)
    rows = zip(cues.quotation[plain].tolist(), cues.mention[plain].tolist(), strict=True)
    for quotation, mention in rows:
        if mention in voices.links:
            _agree_with_pronoun(voices, quotation, voices.links[mention], may_relink)
        elif voices.entity[mention] >= 0 and not named[mention]:
            described[int(voices.entity[mention])].append(quotation)
    _name_descriptions(voices, described)


def _agree_with_pronoun(voices: Voices, quotation: int, link: Link, may_relink: bool) -> None:
    speakers, discourse = voices.attribution.speakers, voices.discourse
    speaker, sure = int(speakers.entity[quotation]), float(speakers.confidence[quotation])
    if speaker in (link.entity, -1):
        return
    group, gender = discourse.mentions.group[link.pronoun], discourse.entities.gender[speaker]
    fits = group <= lexicon.FEM and gender[group] > gender[1 - group] / 4
    is_surer = sure >= max(_LIKELY * link.confidence, voices.worth_answering)
    may_relink &= link.pronoun not in discourse.remembered
    if may_relink and fits and is_surer and voices.entity[speaker] >= 0:
        voices.links[link.pronoun] = _relinked(voices, link, speaker, sure)
    elif link.entity >= 0:
        speakers.entity[quotation] = link.entity
        speakers.confidence[quotation] = min(link.confidence, 1 - sure)


def _name_descriptions(voices: Voices, described: dict[int, list[int]]) -> None:
    """An entity without a name takes that of the speaker of the quotations that it says."""
    speakers, entities = voices.attribution.speakers, voices.discourse.entities
    renamed, factor = (
        np.append(voices.discourse.mentions.index, -1),
        np.ones(len(voices.entity) + 1),
    )
    for entity, quotations in described.items():
        chosen, sure = speakers.entity[quotations], speakers.confidence[quotations]
        best = chosen[sure.argmax()]
        share = (sure * (chosen == best)).mean()
        is_open = best >= 0 and entities.history.named[best] and entities.listed[entity] < 0
        is_open &= not entities.placed[entity]
        if is_open and share >= max(_LIKELY, voices.threshold):
            renamed[entity], factor[entity] = best, share
        else:
            other = np.where(chosen < 0, _PLAIN_CUE, 1 - sure)
            speakers.confidence[quotations] = np.where(chosen == entity, sure, other)
            speakers.entity[quotations] = entity
    voices.confidence *= factor[voices.entity]
    voices.entity = renamed[voices.entity]
    for parties in voices.attribution:
        parties.entity[:] = renamed[parties.entity]
    for link in voices.links.values() if described else ():
        link.entity = int(renamed[link.entity])


def keep_parties_out(voices: Voices) -> None:
    """A quoted "he" is not the speaker, and seldom the one spoken to."""
    mentions, quoted_in = voices.discourse.mentions, voices.discourse.speech.people.quoted_in
    chosen = np.flatnonzero(np.isin(mentions.group, (lexicon.MASC, lexicon.FEM)) & (quoted_in >= 0))
    chosen = np.setdiff1d(chosen, np.fromiter(voices.discourse.remembered, np.int64))
    columns = (c[quoted_in[chosen]].tolist() for parties in voices.attribution for c in parties)
    entity = voices.entity.tolist()
    rows = zip(chosen.tolist(), *columns, strict=True)
    for pronoun, speaker, of_speaker, addressee, of_addressee in rows:
        link = voices.links[pronoun]
        factors = {
            addressee: 1 - of_addressee * (1 - _OF_ADDRESSEE),
            speaker: 0.0 if of_speaker > _SURE_SPEAKER else 1 - of_speaker,
        }
        weights = [c.probability * factors.get(entity[c.referent], 1.0) for c in link.candidates]
        lost = sum(choice.probability for choice in link.candidates) - sum(weights)
        if lost > 0.01:
            shares = (weight / (1 - lost * (1 - _UNLISTED)) for weight in weights)
            weighed = (
                c._replace(probability=s) for c, s in zip(link.candidates, shares, strict=True)
            )
            voices.links[pronoun] = _decided(
                voices, pronoun, sorted(weighed, key=lambda c: -c.probability)
            )


def _relinked(voices: Voices, link: Link, entity: int, confidence: float) -> Link:
    of_mention = voices.discourse.entities.of_mention
    own = [c for c in link.candidates if of_mention[c.referent] == entity]
    others = [c for c in link.candidates if c not in own]
    if not own:
        start = max(link.pronoun - _FARTHEST, 0)
        earlier = start + np.flatnonzero(of_mention[start : link.pronoun] == entity)
        referent = int(earlier[-1]) if len(earlier) else entity
        own = [Choice(referent, referent, 0.0)]
    scale = (1 - confidence) / max(sum(c.probability for c in others), 1 - confidence, 1e-9)
    scaled = [c._replace(probability=min(c.probability * scale, confidence)) for c in others]
    return _decided(voices, link.pronoun, [own[0]._replace(probability=confidence), *scaled])


def _decided(voices: Voices, pronoun: int, candidates: list[Choice]) -> Link:
    referent, antecedent, confidence = candidates[0]
    if confidence < max(voices.worth_answering, voices.threshold):
        doubt = max(1 - sum(choice.probability for choice in candidates), 0.0)
        return Link(pronoun, "unresolved", doubt, candidates=candidates)
    kind = "cataphoric" if antecedent > pronoun else "anaphoric"
    entity = int(voices.entity[referent])
    return Link(pronoun, kind, confidence, antecedent, referent, entity, candidates=candidates)
