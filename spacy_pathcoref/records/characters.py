"""The people of a resolved text, as a cast that can be given back."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from ..entities.cast import NARRATOR, Member
from ..entities.forms import Spelling
from ..syntax import lexicon
from .mention_fields import stored_alias
from .storage import index_of
from .views import Chain, Records

_NAMELESS_NARRATOR = "Narrator"
_OWN_SHARE = 0.8  # a cast has each alias once, so it goes to one who has this much of its uses
_FEWEST_NARRATING = 3


def list_characters(records: Records, listed: Sequence[Member] = ()) -> list[dict[str, Any]]:
    """The listed ones, and all who speak or are mentioned again; the most mentioned first."""
    stored = index_of(records.doc).entities
    quotations = Counter(quote.speaker for quote in records.quotes)
    uses: dict[Spelling, Counter[int]] = defaultdict(Counter)
    for number, mentions in enumerate(stored):
        for alias in filter(None, (stored_alias(mention) for _, mention in mentions)):
            uses[Spelling.of(alias)][number] += 1
    taken = {Spelling.of(alias) for member in listed for alias in (member.name, *member.aliases)}
    narrator = _narrator(records)

    def free_aliases(chain: Chain) -> list[str]:
        found = []
        for alias in chain.aliases:
            count = uses[spelling := Spelling.of(alias)]
            is_name = (
                alias[0].isupper() and alias.lower() not in lexicon.WRITTEN_TITLES - lexicon.TITLES
            )
            is_name &= spelling != Spelling.of(NARRATOR)
            if is_name and spelling not in taken and count[chain.id] >= _OWN_SHARE * count.total():
                taken.add(spelling)
                found.append(alias)
        return found + [NARRATOR] * (chain == narrator and Spelling.of(NARRATOR) not in taken)

    rows: dict[str, dict[str, Any]] = {
        m.name: m.to_json() | {"mentions": 0, "quotations": 0} for m in listed
    }
    for chain in records.entities:
        counts = {"mentions": len(stored[chain.id]), "quotations": quotations[chain]}
        gender = chain.gender if _shows_gender(chain) else None
        if chain.name in rows and any(member.name == chain.name for member in listed):
            row = rows[chain.name]
            row |= counts | {"aliases": row["aliases"] + free_aliases(chain)}
            row["gender"] = row["gender"] or gender
        elif (chain == narrator or _is_character(chain, **counts)) and (
            aliases := free_aliases(chain)
        ):
            fullest = max(
                aliases, key=lambda alias: (alias == chain.name, alias != NARRATOR, len(alias))
            )
            name = _NAMELESS_NARRATOR if fullest == NARRATOR else fullest
            others = [alias for alias in aliases if alias != name]
            rows[name] = {"name": name, "aliases": others, "gender": gender, **counts}
    return sorted(rows.values(), key=lambda row: -row["mentions"])


def _shows_gender(chain: Chain) -> bool:
    """A guess from the name alone should not come back as the user's word."""
    words = {m.text.lower() for m in chain.mentions} | {Spelling.of(a).title for a in chain.aliases}
    groups = {lexicon.GROUP_OF.get(word) for word in words}
    return chain.gender in lexicon.GENDERS and (
        lexicon.GENDERS.index(chain.gender) in groups
        or not words.isdisjoint(lexicon.GENDERED_TITLES)
    )


def _is_character(chain: Chain, mentions: int, quotations: int) -> bool:
    is_person = chain.gender in ("masc", "fem") and chain.label in ("PERSON", None)
    return (is_person and (mentions > 1 or quotations > 0)) or (
        quotations > 1 and chain.gender != "plur"
    )


def _narrator(records: Records) -> Chain | None:
    """The entity with the most I, me and my outside quotations."""
    quoted = bytearray(len(records.doc))
    for span in (quote.span for quote in records.quotes):
        quoted[span.start : span.end] = b"\1" * len(span)
    words = lexicon.GROUP_FORMS[lexicon.SPEAKER].split()
    narrating = (token for token in records.doc if token.lower_ in words and not quoted[token.i])
    counts = Counter(
        filter(None, (records.entity_of(records.doc[t.i : t.i + 1]) for t in narrating))
    )
    least = max(_FEWEST_NARRATING, len(records.doc) // 500)
    return next((chain for chain, count in counts.most_common(1) if count >= least), None)
