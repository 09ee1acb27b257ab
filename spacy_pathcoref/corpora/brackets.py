"""Pairing the brackets with which the CoNLL formats open and close mentions."""

from collections import defaultdict

from ..errors import PathcorefError


class OpenMentions:
    """The mentions that have begun but not ended, by chain. Those of one chain nest."""

    def __init__(self) -> None:
        self._stacks: dict[str, list[tuple[int, str]]] = defaultdict(list)

    def open(self, chain: str, token_index: int, place: str) -> None:
        self._stacks[chain].append((token_index, place))

    def close(self, chain: str, place: str) -> int:
        """The index of the mention's first token."""
        if not self._stacks[chain]:
            raise PathcorefError(
                f"{place}: a mention of {chain!r} ends but never began. Add its opening bracket."
            )
        return self._stacks[chain].pop()[0]

    def check_all_closed(self) -> None:
        for chain, stack in self._stacks.items():
            if stack:
                raise PathcorefError(
                    f"{stack[0][1]}: a mention of {chain!r} never ends. Add its closing bracket."
                )
