"""From a turn's decisions to the records on its window's Doc, which rewriting reads."""

from collections import defaultdict

from ..followups.anaphors import PERSONAL, SENSE
from ..followups.scene import Scene
from ..followups.stage import Decision
from ..followups.topics import Answer
from ..pronouns.links import Choice, Link, PronounLinks
from ..records import storage
from ..records.one_entries import PARTS, antecedent_fields
from ..syntax import lexicon


def pronoun_links(scene: Scene, earlier: list[Answer], decisions: list[Decision]) -> PronounLinks:
    """The earlier turns' too, for a phrase that is copied may hold a pronoun."""
    mentions, entity = scene.mentions, scene.discourse.entities.of_mention
    by_pronoun = defaultdict(list)
    for answer in [*earlier, *(answer for each in decisions for answer in each.answers)]:
        if 0 <= scene.tokens.group[answer.head] <= lexicon.PLUR:
            by_pronoun[int(mentions.at[answer.head])].append(answer)
    links = {}
    for pronoun, answers in by_pronoun.items():
        _, last, confidence, is_same = answers[-1]
        kind = "cataphoric" if last > pronoun else "anaphoric"
        if is_same:
            links[pronoun] = Link(pronoun, kind, confidence, last, last, int(entity[last]))
        elif len(answers) > 1:
            members = [answer.referent for answer in answers]
            links[pronoun] = Link(pronoun, kind, confidence, entity=pronoun, members=members)
    for anaphor, options, _ in decisions:
        if anaphor.kind == PERSONAL:
            pronoun, doubt = int(mentions.at[anaphor.head]), 1 - sum(share for _, share in options)
            link = links.setdefault(pronoun, Link(pronoun, "unresolved", max(doubt, 0.0)))
            link.candidates = [Choice(referent, referent, share) for referent, share in options]
    return PronounLinks([links[each] for each in sorted(links)], with_prior=True, revisable=False)


def write_senses(scene: Scene, decisions: list[Decision]) -> None:
    """The newest turn's one-anaphors take the place of all that the components found."""
    tokens, mentions, entries = scene.tokens, scene.mentions, {}
    for anaphor, _, answers in decisions:
        for one, noun, confidence, _ in answers if anaphor.kind == SENSE else ():
            origin = int(tokens.char_start[one])
            text = tokens.text[origin : tokens.char_end[one]]
            stored = {"text": text, "use": "anaphoric", "confidence": confidence}
            entries[origin] = {"one": stored | antecedent_fields(mentions, one, noun)}
    storage.write(tokens.docs[0], PARTS, entries)
