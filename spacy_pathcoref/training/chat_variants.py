"""More conversations from the marked ones: with a new topic, stray answers or an aside."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..corpora.chats import Chat, Said, marked_chat
from ..corpora.labels import LabelledText, MentionLabel, Offsets, OneLabel, PronounLabel

_LONG_ANSWER = 250  # characters
_TURNS_OF_EACH = 4

Line = tuple[Chat, Said]


def variants(
    chats: Sequence[Chat], asides: Sequence[Chat], share: float, seed: int
) -> Iterator[Chat]:
    """Of each kind, so many as this share of the conversations; with an aside, twice as many.

    asides: Single turns that can follow any other, such as "Is it late?".
    """
    random = np.random.default_rng(seed)
    asking = [chat for chat in chats if chat.turns[0].speaker == "user"]
    monologues = [chat for chat in asking if all(said.speaker == "user" for said in chat.turns)]
    answers = [
        (chat, said)
        for chat in asking
        for said in chat.turns
        if said.speaker == "assistant" and len(said.text) > _LONG_ANSWER
    ]
    for _ in range(int(share * len(chats))):
        first, second = (asking[n] for n in random.choice(len(asking), 2, replace=False))
        opening = first.turns[: random.integers(2, _TURNS_OF_EACH + 1)]
        lines = [(first, said) for said in opening]
        yield _joined(lines + [(second, said) for said in second.turns[:_TURNS_OF_EACH]])

        chat, lines = monologues[random.integers(len(monologues))], []
        for said in chat.turns[:_TURNS_OF_EACH]:
            lines.append((chat, said))
            if random.random() < 0.5:
                lines.append(answers[random.integers(len(answers))])
        yield _joined(lines, home=chat)

        for _ in range(2):
            chat, aside = (
                asking[random.integers(len(asking))],
                asides[int(random.integers(len(asides)))],
            )
            yield _joined([*((chat, said) for said in chat.turns[:2]), (aside, aside.turns[0])])


def _joined(lines: list[Line], home: Chat | None = None) -> Chat:
    """With a `home`, only its marks stay: another's answer has lost its pronouns' referents."""
    text, starts = "", []
    for _, said in lines:
        starts.append(len(text) + len(f"{said.speaker}: "))
        text += f"{said.speaker}: {said.text}\n"
    labels = LabelledText("variant", text.removesuffix("\n"))
    for chat in [home] if home else {id(chat): chat for chat, _ in lines}.values():
        own = [(said, at) for (owner, said), at in zip(lines, starts, strict=True) if owner is chat]
        _copy_marks(chat, own, labels)
    return marked_chat(labels)


def _copy_marks(chat: Chat, places: list[tuple[Said, int]], labels: LabelledText) -> None:
    """`places` are the chat's first turns, each with where it starts among the labels' text."""
    assert chat.marked is not None

    def moved(start: int, end: int) -> Offsets | None:
        shifts = (at - s.start for s, at in places if s.start <= start < s.start + len(s.text))
        return next(((start + shift, end + shift) for shift in shifts), None)

    for mention in chat.marked.mentions:
        if at := moved(mention.start, mention.end):
            chain = "+".join(f"{chat.id}/{part}" for part in mention.chain.split("+"))
            labels.mentions.append(MentionLabel(*at, chain, mention.noun))
    for pronoun in chat.marked.pronouns:
        if pronoun.chain is None and (at := moved(pronoun.start, pronoun.end)):
            labels.pronouns.append(PronounLabel(*at, pronoun.kind))
    for one in chat.marked.ones:
        if one.antecedent and (at := moved(one.start, one.end)):
            labels.ones.append(OneLabel(*at, one.use, moved(*one.antecedent)))
