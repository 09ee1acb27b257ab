"""Conversations: turns against people's rewrites and our own labels, and the time for a turn."""

from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from statistics import median
from time import perf_counter

from spacy.language import Language

from spacy_pathcoref import Conversation
from spacy_pathcoref.corpora.chats import Chat, marked_chat, read_rewritten, words_of
from spacy_pathcoref.corpora.markup import parse_markup
from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.rewrite_scores import rewrite_scores
from spacy_pathcoref.rewriting import MIN_CONFIDENCE

from .documents import pipeline
from .workbench import Workbench
from .written import WRITTEN, written_texts

_TIERS = ("default", "accurate")
_KINDS = {"pronoun": "Third-person pronouns", "phrase": "Phrases", "one": '"One"'}
_TIMED = (10, 100, 1000)
_REPEATS = 15


def written_chats(split: str) -> list[Chat]:
    return list(map(marked_chat, written_texts("chats", split)))


def asides() -> list[Chat]:
    lines = (WRITTEN / "asides/dummy-it.txt").read_text("utf-8").splitlines()
    return [
        marked_chat(parse_markup(f"user: {line}", f"aside-{n}")) for n, line in enumerate(lines)
    ]


def _links(nlp: Language, chat: Chat) -> Iterator[tuple[str, bool]]:
    """Each link to an earlier turn that is sure enough to be written: its kind, and if right."""
    assert chat.marked is not None
    conversation, marks, text = Conversation(nlp), chat.marked.mentions, chat.marked.text
    for said in chat.turns:
        turn = conversation.add(said.text, speaker=said.speaker)
        for anaphor in turn.to_json()["anaphors"]:
            found = anaphor["members"] or [anaphor["referent"]]
            is_far = all(each and each["turn"] not in (None, turn.index) for each in found)
            if not is_far or anaphor["confidence"] < MIN_CONFIDENCE:
                continue
            end = said.start + anaphor["end_char"]
            chains = {c for m in marks if m.end == end for c in (m.chain, *m.chain.split("+"))}
            wanted = [(m.start, m.end) for m in marks if m.chain in chains and m.end != end]
            if anaphor["kind"] == "one":
                if chains:  # "the second one" is labelled with its entry, and not with its noun
                    continue
                wanted = [o.antecedent for o in chat.marked.ones if o.end == end and o.antecedent]
            nouns = {text[slice(*each)].lower().split()[-1].removesuffix("s") for each in wanted}
            words = ({w.removesuffix("s") for w in each["text"].lower().split()} for each in found)
            yield anaphor["kind"], all(not nouns.isdisjoint(each) for each in words)


def _seconds_by_turn(nlp: Language, chats: list[Chat]) -> list[float]:
    """Of the same turn after the same nine, when the conversation has each of the lengths."""
    has_pronoun = (c for c in chats if len(c.turns) > 9 and "he" in words_of(c.turns[9].text))
    *lead, last = next(has_pronoun).turns[:10]
    filler = cycle(said for chat in chats[1:] for said in chat.turns)
    conversation, length, stored = Conversation(nlp), 0, []
    for number in _TIMED:
        for said in (*islice(filler, number - 1 - len(lead) - length), *lead):
            conversation.add(said.text, speaker=said.speaker)
        length = number - 1
        stored.append(conversation.to_bytes())
    seconds: list[list[float]] = [[] for _ in stored]
    for _ in range(_REPEATS):
        for data, own in zip(stored, seconds, strict=True):
            conversation, start = Conversation.from_bytes(nlp, data), perf_counter()
            conversation.add(last.text, speaker=last.speaker).resolved_text()
            own.append(perf_counter() - start)
    return list(map(median, seconds))


def run(bench: Workbench) -> Figures:
    sets = {
        n: list(read_rewritten(bench.data / f"chats/{n}.jsonl.xz"))
        for n in ("canard-dev", "cast-dev")
    }
    rewrites, links, times = [], [], []
    for model in _TIERS:
        nlp = pipeline(model)
        for name, chats in sets.items():
            scores = rewrite_scores(nlp, chats)
            shares = (percent(scores[key]) for key in ("found", "wrong", "left_alone"))
            rewrites.append([f"`{model}`", name, scores["n"], *shares])
        counts = Counter(link for chat in written_chats("report") for link in _links(nlp, chat))
        for kind, label in _KINDS.items():
            n_links = counts[kind, True] + counts[kind, False]
            links.append(
                [f"`{model}`", label, n_links, percent(counts[kind, True] / max(n_links, 1))]
            )
        seconds = _seconds_by_turn(nlp, sets["canard-dev"])
        ratios = (f"{each / seconds[0]:.2f}" for each in seconds[1:])
        times.append([f"`{model}`", f"{1000 * seconds[0]:.0f}", *ratios])
    yield "rewrites", table(["Model", "Set", "Turns", "Found", "Wrong", "Left alone"], rewrites, 2)
    yield "turn-links", table(["Model", "Anaphors", "Links", "Right"], links, 2)
    header = [f"Turn {_TIMED[0]}, ms", *(f"Turn {n:,}, times that" for n in _TIMED[1:])]
    yield "turn-time", table(["Model", *header], times)
