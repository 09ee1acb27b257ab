"""A prior for C(p) from a masked language model, which stands in for the text that we lack.

Asked to fill "He needed <mask> support", the model seldom says "his". The share of the agreeing
pronoun is taken for the commonest frames, and ridge regression spreads it over their words.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
import srsly
from scipy import sparse
from scipy.sparse.linalg import lsqr
from spacy.util import minibatch
from tqdm import tqdm

from ..syntax import labels
from ..syntax.hashing import hash_words
from ..syntax.tokens import Tokens
from ..tables.coreference import logit, prior_keys
from ..tables.counts import CountTable
from ..tables.lookup import NO_WORD

LANGUAGE_MODEL = "FacebookAI/roberta-base"

Frame = tuple[str, str, str]  # verb, preposition and possessed noun; the last two may be empty

# The agreeing pronoun has its subject's place in each list.
_SUBJECTS = ("He", "She")
_POSSESSIVES = ("his", "her", "their", "my", "your", "our")
_OBJECTS = ("him", "her", "them", "me", "you", "us")
_MASK = "<mask>"
_RIDGE = 0.6


class FrameCounter:
    """Finds the frames in which a pronoun is likeliest to occur, each with a wording."""

    def __init__(self) -> None:
        self.seen: Counter[Frame] = Counter()
        self.with_pronoun: Counter[Frame] = Counter()
        self.wordings: dict[Frame, tuple[int, str]] = {}

    def add(self, tokens: Tokens) -> None:
        verb = tokens.governor
        role = tokens.dep_in("dobj pobj attr") & tokens.tag_in(labels.VERB)[verb]
        role &= (verb < tokens.index) & tokens.by_form(str.isalpha)[verb]
        personal = (tokens.group >= 0) & ~tokens.reflexive & ~tokens.word_in({"it"})
        phrases = np.flatnonzero(role & (tokens.tag_in("NN NNS") | personal))
        verb = verb[phrases]
        thing = tokens.child("dobj")[verb]
        thing = np.where(thing < phrases, thing, -1)
        passive = tokens.child("auxpass")[verb] >= 0
        columns = (
            phrases,
            verb,
            tokens.preposition[phrases],
            tokens.child("prt")[verb],
            np.where(thing < 0, 0, 1 + (personal | tokens.entity_in("PERSON"))[thing]),
            passive,
            tokens.tag_in("VBD")[verb] | passive,
            personal[phrases],
            (personal | (tokens.child("poss") >= 0))[phrases],
        )
        words, lemmas = tokens.words, tokens.lemmas
        for row in zip(*(column.tolist() for column in columns), strict=True):
            noun, head, preposition, particle, filler, is_passive, is_past, is_pronoun, marked = row
            frame = (lemmas[head], lemmas[preposition], "" if is_pronoun else lemmas[noun])
            self.seen[frame] += 1
            self.with_pronoun[frame] += marked
            quality = 2 * is_past + marked
            if quality > self.wordings.get(frame, (-1, ""))[0]:
                lead = "was" if is_passive else "" if is_past else _auxiliary(words[head], frame[0])
                parts = (lead, words[head], ("", "it", "us")[filler], words[particle])
                parts += (words[preposition], _MASK, "" if is_pronoun else words[noun])  # type: ignore[assignment]
                self.wordings[frame] = quality, " ".join(filter(None, parts))

    def likeliest(self, n_frames: int) -> dict[Frame, str]:
        nouns: Counter[str] = Counter()
        possessed: Counter[str] = Counter()
        for frame, count in self.seen.items():
            nouns[frame[2]] += count
            possessed[frame[2]] += self.with_pronoun[frame]

        def expected(frame: Frame) -> float:
            rate = possessed[frame[2]] / (nouns[frame[2]] + 20)
            return self.with_pronoun[frame] + 2 * rate * self.seen[frame]

        ranked = sorted(self.seen, key=lambda frame: (-expected(frame), frame))
        return {frame: self.wordings[frame][1] for frame in ranked[:n_frames]}


def _auxiliary(form: str, lemma: str) -> str:
    if form == lemma:
        return "would"
    return "was" if form.endswith("ing") else "" if form.endswith("s") else "had"


def agreement(wordings: Iterable[str], cache: Path) -> dict[str, float]:
    """The share of the agreeing pronoun in each wording. The cache makes it resumable."""
    known = dict(srsly.read_jsonl(cache, skip=True)) if cache.exists() else {}  # type: ignore[arg-type]
    waiting = sorted(set(wordings) - set(known))
    for answers in _ask(waiting) if waiting else ():
        srsly.write_jsonl(cache, answers, append=True, append_new_line=False)  # type: ignore[arg-type]
        known.update(answers)
    return known


def _ask(wordings: list[str]) -> Iterator[list[tuple[str, float]]]:
    import torch
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(LANGUAGE_MODEL)
    model = AutoModelForMaskedLM.from_pretrained(LANGUAGE_MODEL).eval()
    encoder, head = model.roberta, model.lm_head
    choices = [
        tokenizer.convert_tokens_to_ids([f"Ġ{w}" for w in ws]) for ws in (_POSSESSIVES, _OBJECTS)
    ]
    # Only these words' scores are needed, and scoring all costs as much as the encoder.
    rows = torch.tensor(choices).ravel()
    weight, bias = head.decoder.weight[rows].clone(), head.decoder.bias[rows].clone()
    head.decoder = torch.nn.Identity()
    encoder.to(torch.bfloat16)
    ids = {w: tokenizer([f"{s} {w}." for s in _SUBJECTS])["input_ids"] for w in wordings}
    progress = tqdm(total=len(wordings), desc="Asking the language model", mininterval=10)
    for _, alike in groupby(sorted(ids, key=lambda w: len(ids[w][0])), lambda w: len(ids[w][0])):
        for batch in minibatch(alike, 48):
            prompts = torch.tensor([row for wording in batch for row in ids[wording]])
            with torch.inference_mode():
                states = encoder(prompts).last_hidden_state[prompts == tokenizer.mask_token_id]
                scores = (head(states.float()) @ weight.T + bias).reshape(len(batch), 2, 2, -1)
            shares = scores.softmax(dim=-1).numpy()  # wording, subject, possessive or object, word
            agreeing = (shares[:, 0, :, 0] + shares[:, 1, :, 1]) / 2
            progress.update(len(batch))
            yield [
                (w, round(float(agreeing[i, int(w.endswith(_MASK))]), 4))
                for i, w in enumerate(batch)
            ]


def fit_prior(shares: dict[Frame, float]) -> CountTable:
    frames = hash_words(word for frame in shares for word in frame).reshape(-1, 3)
    keys, columns = np.unique(prior_keys(frames, NO_WORD), return_inverse=True)
    columns = columns.reshape(len(frames), -1)
    design = sparse.csr_matrix(
        (np.ones(columns.size), columns.ravel(), np.arange(len(frames) + 1) * columns.shape[1])
    )
    target = logit(np.clip(np.array(list(shares.values())), 0.01, 0.99))
    effects = lsqr(design, target, damp=_RIDGE)[0]
    return CountTable(keys, effects.astype(np.float16)[:, None])
