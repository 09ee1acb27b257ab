"""Settles who speaks, now that the pronouns are resolved, and what follows from that."""

from dataclasses import replace

import numpy as np

from ..pronouns.discourse import Discourse
from ..pronouns.links import PronounLinks
from ..speech.model import Attribution, Parties
from ..syntax.mentions import PRONOUN
from .deixis import link_i_and_you
from .identities import find_identities, find_narrators
from .revisions import agree_with_cues, keep_parties_out
from .voices import Voices


def settle_voices(discourse: Discourse, found: PronounLinks) -> Voices:
    entities, speech, reading = discourse.entities, discourse.speech, discourse.reading
    nobody = Parties(np.zeros(0, np.int64), np.zeros(0))
    voices = Voices(
        discourse,
        links={link.pronoun: link for link in found.links},
        entity=np.where(discourse.mentions.kind == PRONOUN, -1, entities.of_mention),
        confidence=entities.confidence.copy(),
        narrators=find_narrators(discourse),
        attribution=Attribution(nobody, nobody),
        worth_answering=found.worth_answering,
    )
    if len(speech.people.quotations):
        identities = find_identities(discourse, found.links, voices.narrators)
        model = reading.speech_model
        voices.attribution = model.attribute(speech, identities, discourse.heard, reading.threshold)
        agree_with_cues(voices, found.revisable)
        if found.revisable:
            keep_parties_out(voices)
    link_i_and_you(voices)
    _follow_links(voices)
    _settle_parties(voices)
    return voices


def _follow_links(voices: Voices) -> None:
    """A pronoun is as sure as its link and its referent's together."""
    entity, confidence = voices.entity.tolist(), voices.confidence.tolist()
    for pronoun, link in voices.links.items():
        if link.entity >= 0:
            entity[pronoun] = link.entity
            confidence[pronoun] = link.confidence * (
                confidence[link.referent] if link.referent >= 0 else 1
            )
            if entity[link.entity] < 0:  # the paper's model may end at a pronoun
                entity[link.entity] = link.entity
        before = voices.links.get(link.antecedent)
        if before and link.referent >= 0 and before.entity != link.entity:
            direction = "cataphoric" if link.referent > pronoun else "anaphoric"
            kind = link.kind if link.kind == "deictic" else direction
            voices.links[pronoun] = replace(link, antecedent=link.referent, kind=kind)
    voices.entity, voices.confidence = np.array(entity, np.int64), np.array(confidence)


def _settle_parties(voices: Voices) -> None:
    """An unresolved "she" who speaks is somebody. Nobody is their own addressee."""
    for parties in voices.attribution:
        parties.entity[parties.confidence < voices.threshold] = -1
        alone = parties.entity[(parties.entity >= 0) & (voices.entity[parties.entity] < 0)]
        voices.entity[alone] = alone
        parties.entity[:] = np.append(voices.entity, -1)[parties.entity]
    speakers, addressees = voices.attribution
    addressees.entity[addressees.entity == speakers.entity] = -1
