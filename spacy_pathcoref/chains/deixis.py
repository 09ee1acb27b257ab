"""Links I, you and we: to a party that is named, a narrator, or a quotation's parties."""

import numpy as np

from ..pronouns.links import Choice, Link
from ..speech.model import Parties
from ..speech.parties import find_parties
from ..syntax import lexicon
from ..syntax.mentions import NAME
from .voices import Voices


def link_i_and_you(voices: Voices) -> None:
    discourse, narrators = voices.discourse, voices.narrators
    mentions, speech = discourse.mentions, discourse.speech
    _link_named_parties(voices)
    narrating, quoted_in = speech.narrating(), speech.people.quoted_in
    narrating = narrating[voices.entity[narrating] < 0]
    entity, confidence = (column[mentions.doc[narrating]] for column in narrators)
    confidence *= np.where(entity == narrating, 1.0, discourse.reading.speech_model.one_narrator)
    found = [(narrating, entity, confidence, np.full(len(narrating), -1))]
    groups, cues = (lexicon.SPEAKER, lexicon.ADDRESSEE), (speech.speaker_of, speech.addressee_of)
    for group, parties, cue in zip(groups, voices.attribution, cues, strict=True):
        pronouns = np.flatnonzero((mentions.group == group) & (quoted_in >= 0))
        entity, confidence = (column[quoted_in[pronouns]] for column in parties)
        doc = mentions.doc[pronouns]
        # To be the narrator is to have the narrator's name no more surely than the narrator has.
        confidence *= np.where(entity == narrators.entity[doc], narrators.confidence[doc], 1.0)
        found.append((pronouns, entity, confidence, cue[mentions.head[pronouns]]))
    pronouns, entity, confidence, cue = map(np.concatenate, zip(*found, strict=True))
    kept = (entity >= 0) & (confidence >= voices.threshold)
    if kept.any():
        _link(voices, pronouns[kept], Parties(entity[kept], confidence[kept]), cue[kept])


def _link_named_parties(voices: Voices) -> None:
    """A narrator whose name the dialogue shows keeps it, and a cast's narrator does too."""
    discourse = voices.discourse
    speech, mentions = discourse.speech, discourse.mentions
    networks = discourse.reading.speech_model.networks
    is_named = mentions.group[voices.narrators.entity] < 0
    is_named |= discourse.reading.cast.narrator >= 0
    narrating = speech.narrating()
    known = set(narrating[is_named[mentions.doc[narrating]]].tolist())
    for pronoun, name, label, confidence in find_parties(speech, networks, voices.threshold):
        if pronoun not in known:
            if label >= 0 and not mentions.is_role[label] and not mentions.is_label[name]:
                voices.entity[name] = voices.entity[label]
            entity = int(voices.entity[name])
            voices.entity[pronoun] = entity
            voices.links[pronoun] = _deictic(pronoun, name, name, entity, confidence)


def _link(voices: Voices, pronouns: np.ndarray, parties: Parties, cue: np.ndarray) -> None:
    """A party without a noun gives its pronouns a chain, but no link."""
    is_noun = (cue >= 0) & (voices.discourse.mentions.group[cue] < 0)
    is_noun &= voices.entity[cue] == parties.entity
    referent = np.where(is_noun, cue, _nearest_nouns(voices, parties.entity, pronouns))
    voices.entity[pronouns], voices.confidence[pronouns] = parties
    columns = (column[referent >= 0].tolist() for column in (pronouns, cue, referent, *parties))
    for pronoun, tag, noun, entity, confidence in zip(*columns, strict=True):
        said = voices.links.get(tag)
        antecedent = tag if said and said.entity == entity and said.kind != "deictic" else noun
        voices.links[pronoun] = _deictic(pronoun, antecedent, noun, entity, confidence)


def _deictic(pronoun: int, antecedent: int, referent: int, entity: int, confidence: float) -> Link:
    candidates = [Choice(referent, antecedent, confidence)]
    return Link(pronoun, "deictic", confidence, antecedent, referent, entity, candidates=candidates)


def _nearest_nouns(voices: Voices, entity: np.ndarray, mention: np.ndarray) -> np.ndarray:
    """Each entity's last name before the mention, else its first. If it has no name, any noun
    will do, and if it has none of those either, -1."""
    is_name = voices.discourse.mentions.kind == NAME
    named = np.zeros(len(is_name) + 1, bool)
    named[voices.entity[is_name]] = True
    chosen = np.flatnonzero((voices.entity >= 0) & (is_name | ~named[voices.entity]))
    keys = np.sort(voices.entity[chosen] << 32 | chosen)
    padded, at = np.concatenate([[-1], keys, [-1]]), keys.searchsorted(entity << 32 | mention)
    key = np.where(padded[at] >> 32 == entity, padded[at], padded[at + 1])
    return np.where(key >> 32 == entity, key & (1 << 32) - 1, -1)
