"""Which referents can be named again without changing what the text says."""

import re

from spacy.tokens import Span, Token

from ..records.storage import index_of
from ..records.views import Pronoun
from ..syntax import grammar_words as words
from ..syntax import lexicon
from .capitals import is_proper, opens_sentence
from .neighbours import after, before, child, is_hyphenated_on, lineage, lower, same_sentence
from .ones import is_bare

_MOST_TOKENS = 14
_QUANTIFIER_TAGS = ("CD", "DT", "PDT", "JJ", "JJR", "JJS", "WDT", "WP", "PRP", "PRP$")
_PAIRS = (("(", ")"), ("[", "]"), ("{", "}"), ("“", "”"), ("«", "»"))
_BREAK = re.compile(r"\n\s*\n|[;!?|]|--|—|:\s")
_STRAY_SINGLE_QUOTE = re.compile(r"(?<![\w.])['‘’]|(?<!s)['’](?!\w)")


def referents_of(record: Pronoun) -> list[Span]:
    """Its referent, else its members. Empty if retokenising has merged one with other words."""
    token = record.token
    stored = index_of(token.doc).entries[token.idx]["pronoun"]
    if (referent := record.referent) is not None:
        pairs = [(referent, stored["referent"])]
    else:
        pairs = list(zip(record.members, stored.get("members", ()), strict=False))
    if all(
        span.text.lower().removeprefix("the ") == text.lower().removeprefix("the ")
        for span, (_, text) in pairs
    ):
        return [span for span, _ in pairs]
    return []


def conjuncts(span: Span) -> list[Token]:
    """The heads of the phrases that it joins; just its own head if it joins none."""
    heads = [span.root]
    while (joined := child(heads[-1], "conj")) is not None and heads[-1].i < joined.i < span.end:
        heads.append(joined)
    return heads


def can_be_copied(span: Span) -> bool:
    text = span.text
    if len(span) > _MOST_TOKENS or _BREAK.search(text) or not re.match(r"[\w$£€]", text):
        return False
    if text.count('"') % 2 or any(text.count(left) != text.count(right) for left, right in _PAIRS):
        return False
    if len(_STRAY_SINGLE_QUOTE.findall(text)) % 2 or span[-1].tag_ in ("IN", "CC", ",", "HYPH"):
        return False
    is_clitic = span[0].lower_ in ("n't", "n’t")
    if is_clitic or is_hyphenated_on(span[0], before) or is_hyphenated_on(span[-1], after):
        return False  # the parser cut a word in two
    if any(map(_is_finite_verb, span)):
        return False  # the parser took a clause for a phrase
    if _is_misparsed(span):
        return False
    heads = conjuncts(span)
    if len(heads) == 2 and ", and " in text:
        return False  # the end of a longer list, or two clauses
    return not _is_quantified(span) and (len(heads) > 1 or _is_noun(heads[0]))


def _is_misparsed(span: Span) -> bool:
    """It has lost its determiner, or has part of a clause: "is false, names", "Suppose Ann"."""
    if span[0].dep_ == "mark" or (span[0].tag_, span[0].dep_) == ("VB", "ROOT"):
        return True
    determiner, previous = child(span.root, "det", "poss"), before(span[0])
    if determiner is not None and determiner.i < span.start and not is_proper(span.root):
        return True
    is_predicate = previous is not None and previous.lemma_ == "be" and span[0].tag_ == "JJ"
    return is_predicate and len(span) > 2 and span[1].text == ","


def _is_finite_verb(token: Token) -> bool:
    finite = token.tag_ in ("VBZ", "VBP", "VBD", "MD") and token.dep_ != "amod"
    return finite and token.is_lower and token.dep_ != "case"


def _is_noun(head: Token) -> bool:
    if head.lower_ in lexicon.ONES:
        return not is_bare(head) and lower(after(head)) != "of"
    if head.lower_ in words.NON_REFERRING or head.lower_ in words.MEASURES:
        return False
    if head.lower_ in lexicon.GROUP_OF and not head.is_upper:
        return False
    return (
        head.tag_ not in _QUANTIFIER_TAGS
        or (head.is_title and not opens_sentence(head))
        or is_proper(head)
    )


def _is_quantified(span: Span) -> bool:
    first = span[0]
    if first.tag_.startswith("NNP") or (first.is_title and not opens_sentence(first)):
        return False
    opening = span.text.lower().split()[:2]
    if opening in (["many", "a"], ["many", "an"]):
        return True
    if opening[0] in ("more", "less", "fewer") and opening[1:] == ["than"]:
        return False
    # "A few" and "the few" refer; "few" and "very few" do not.
    negative = opening[0] in ("not", "very", "almost", "nearly", "hardly", "too", "so", "how")
    return (
        opening[0] in words.NON_REFERRING
        or (negative and opening[-1] in words.NON_REFERRING | {"all", "a", "one"})
        or opening[0] in ("not", "how")
    )


def is_bound(pronoun: Token, referent: Span) -> bool:
    """Whether the pronoun depends on the phrase in a way that a second noun would not."""
    if referent.start <= pronoun.i < referent.end:
        return True
    head = referent.root
    if not same_sentence(pronoun, head):
        return False
    if referent[0].lower_ in words.WEAK_BINDERS:
        return True
    # "None of the drivers admitted that they ..."
    of = before(referent[0])
    if lower(of) == "of" and lower(before(of)) in lexicon.BINDERS | words.WEAK_BINDERS:
        return True
    # In "a man who lost his hat" the pronoun helps to say which man is meant.
    return not is_proper(head) and any(
        above.head.i == head.i
        and above.dep_ in ("relcl", "acl", "prep")
        and lower(before(above.left_edge)) != ","
        for above in lineage(pronoun)
    )
