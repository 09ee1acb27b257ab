"""Puts a chain's main mention in the place of a shorter name or a description."""

from spacy.tokens import Span

from ..syntax.inflection import definite_start
from .capitals import in_case_of, is_proper
from .edits import Replacement, replace_tokens
from .neighbours import after, before, child, is_hyphenated, lower, tag, touches
from .phrases import Phrase
from .referents import can_be_copied, conjuncts


def says_as_much(mention: Span, main: Span) -> bool:
    """Whether the mention, or what the sentence equates it with, has all of the main's words."""
    root = mention.root
    equated = [child(root, "appos"), root.head if root.dep_ == "appos" else None]
    if root.dep_ in ("nsubj", "attr"):
        equated.append(child(root.head, "attr" if root.dep_ == "nsubj" else "nsubj"))
    wanted = {
        token.lower_.rstrip(".") for token in main if token.tag_ != "DT" and not token.is_space
    }
    return wanted <= {token.lower_.rstrip(".") for token in mention} | {""} or any(
        other is not None and other.text == main.root.text for other in equated
    )


def name_edit(mention: Span, phrase: Phrase, confidence: float) -> Replacement | None:
    root = mention.root
    if (phrase.joined and phrase.plural) or not can_be_copied(mention):
        return None
    if not is_proper(root) and child(root, "appos") is not None:  # "the poem Hiawatha"
        return None
    if len(conjuncts(mention)) > 1 or definite_start(mention.text) or is_hyphenated(root):
        return None
    if (
        phrase.plural is not None
        and phrase.plural != root.tag_.endswith("S")
        and not is_proper(root)
    ):
        return None
    # "Poor Hale" keeps its adjective, and "the Acme board" has an article already.
    start = mention.start
    if is_proper(root):
        adjectives = [t.i for t in mention if t.i < root.i and t.tag_ == "JJ" and not is_proper(t)]
        start = adjectives[-1] + 1 if adjectives else start
    text = phrase.text
    replaced, last = mention.doc[start : mention.end], mention[-1]
    marker = after(last)
    if marker is not None and marker.tag_ == "POS" and touches(last, marker):
        last = marker
    if last.tag_ == "POS" and lower(last)[:1] in "'’":
        if root.dep_ != "poss":  # "Hale's" may stand alone, or be "Hale is"
            return None
        text = phrase.possessive(last.text[0])
    if start > mention.start or root.dep_ in ("compound", "nmod") or _follows_noun(mention):
        text = text.removeprefix("the ")
    elif root.is_upper and mention[0].lower_ == "the" and not text.lower().startswith("the "):
        text = f"the {text}"  # a heading spells an acronym out without its article
    return replace_tokens(replaced[0], last, in_case_of(replaced, text), confidence)


def _follows_noun(mention: Span) -> bool:
    """As in "this rascal Hale"."""
    return mention.root.dep_ == "appos" and tag(before(mention[0])) == "NN"
