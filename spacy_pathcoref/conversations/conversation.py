"""A conversation that is resolved as it goes on."""

from typing import Self

from spacy.language import Language

from ..components.blas import one_blas_thread
from ..components.long_texts import check_text
from ..errors import PathcorefError
from ..followups.stage import resolve_follow_ups
from . import storage
from .memory import Memory
from .reading import TurnReader
from .recording import pronoun_links, write_senses
from .turn import Turn


class Conversation:
    """Resolves each turn from those before it. Use one from one thread at a time.

    nlp: A pipeline with `pronoun_resolver`. Any number of conversations can share it.
    """

    def __init__(self, nlp: Language) -> None:
        self._reader, self._memory = TurnReader(nlp), Memory()

    def add(self, text: str, *, speaker: str) -> Turn:
        """The turn, resolved. Only its own text is parsed, and later turns never change it."""
        if not isinstance(speaker, str) or not speaker.strip():
            raise PathcorefError(
                f'speaker is {speaker!r:.60}. Give a name or a role, such as "user".'
            )
        memory, resolver = self._memory, self._reader.resolver
        parsed = self._reader.parse(check_text(text), check_text(speaker), memory.n_turns)
        if not parsed.sentences:
            self._memory = memory.after([], [])
            return Turn(text, speaker, memory.n_turns, None, [])
        with one_blas_thread():
            seen = self._reader.see(memory, parsed)
            earlier, network = seen.recall(memory.answers), resolver.follow_up_network()
            decisions = list(resolve_follow_ups(seen.scene, earlier, network, resolver.threshold))
            resolver.write(seen.scene.discourse, pronoun_links(seen.scene, earlier, decisions))
            write_senses(seen.scene, decisions)
        answers = [seen.remember(answer) for each in decisions for answer in each.answers]
        self._memory = memory.after(parsed.sentences, answers)
        return Turn(text, speaker, memory.n_turns, seen, decisions)

    def to_bytes(self) -> bytes:
        """What later turns need, as versioned JSON. It is no record of the whole conversation."""
        return storage.to_bytes(self._memory)

    @classmethod
    def from_bytes(cls, nlp: Language, data: bytes) -> Self:
        conversation = cls(nlp)
        conversation._memory = storage.from_bytes(data)
        return conversation

    def __repr__(self) -> str:
        return f"Conversation({self._memory.n_turns} turns)"
