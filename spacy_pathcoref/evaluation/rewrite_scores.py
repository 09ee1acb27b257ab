"""Scores a conversation's turns against those that a person rewrote to stand alone."""

from collections import Counter
from collections.abc import Iterable

from spacy.language import Language

from ..conversations.conversation import Conversation
from ..corpora.chains import THIRD_PERSON
from ..corpora.chats import Chat, content_words, words_of
from ..syntax import lexicon

_ANAPHORS = (THIRD_PERSON - lexicon.REFLEXIVES) | lexicon.ONES


def outcome(text: str, theirs: str, ours: str) -> str | None:
    """None for a turn whose rewrite only restores words that were left out."""
    if words_of(text) == words_of(theirs):
        return "left alone" if words_of(ours) == words_of(text) else "changed"
    given, wanted = (content_words(each) - content_words(text) for each in (ours, theirs))
    if not wanted or _ANAPHORS.isdisjoint(Counter(words_of(text)) - Counter(words_of(theirs))):
        return None
    if not given:
        return "missed"
    return "found" if 2 * len(given & wanted) >= len(given) else "wrong"


def rewrite_scores(nlp: Language, chats: Iterable[Chat]) -> dict[str, float]:
    counts = Counter[str | None]()
    for chat in chats:
        conversation = Conversation(nlp)
        for said in chat.turns:
            turn = conversation.add(said.text, speaker=said.speaker)
            if said.rewrite is not None:
                counts[outcome(said.text, said.rewrite, turn.resolved_text())] += 1
    n_turns = counts["found"] + counts["wrong"] + counts["missed"]
    return {
        "n": n_turns,
        "found": counts["found"] / max(n_turns, 1),
        "wrong": counts["wrong"] / max(n_turns, 1),
        "left_alone": counts["left alone"] / max(counts["left alone"] + counts["changed"], 1),
    }
