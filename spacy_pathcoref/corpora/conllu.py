"""CoNLL-U with coreference in `Entity=`, as CorefUD and GUM have it."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import PathcorefError
from ..files.paths import corpus_files
from .brackets import OpenMentions
from .chains import is_pronoun, is_third_person, label_pronouns
from .checks import checked
from .labels import LabelledText, MentionLabel, PronounLabel
from .treebank import Document, Word, read_documents

ENDINGS = (".conllu",)

# "(fields" opens a mention, "(fields)" is a whole one, and "id)" or "fields)" closes one.
_BRACKET = re.compile(r"\((?P<opens>[^()]+)(?P<whole>\))?|(?P<closes>[^()]+)\)")
_ID_FIELDS = ("eid", "GRP")
_PART = re.compile(r"(.+)\[(\d+)/(\d+)\]")  # of a discontinuous mention
# Like "someone", these pronouns can bring in a new referent.
_NOUN_LIKE = ("one", "these", "those", "who")
_NAME_RELATIONS = ("flat", "goeswith")


def read_conllu(path: Path) -> Iterator[LabelledText]:
    for file in corpus_files(path, ENDINGS):
        documents = list(read_documents(file))
        # A plain treebank would otherwise teach that no pronoun has an antecedent.
        if not any("Entity" in word.misc for document in documents for word in document.words):
            raise PathcorefError(
                f"{file}:1: no word has an Entity= label. Use the corpus's CorefUD edition."
            )
        yield from map(_label, documents)


def _label(document: Document) -> LabelledText:
    mentions, n_empty, id_field = [], 0, _id_field(document)
    for chain, nodes in _mention_nodes(document.words, id_field):
        if words := [word for word in nodes if word.start < word.end]:
            mentions.append(_mention(chain, words, document.text))
        else:
            n_empty += 1
    if n_empty:
        warnings.warn(
            f"{document.place}: skipped {n_empty} mention(s) of empty nodes, which have no text.",
            stacklevel=2,
        )
    pronouns = list(_pronouns(document, mentions, id_field))
    return checked(
        LabelledText(document.id, document.text, document.place, document.genre, mentions, pronouns)
    )


def _id_field(document: Document) -> int:
    """Which of a bracket's fields names its chain: the first, unless `global.Entity` differs."""
    names = document.entity_fields.split("-")
    return next((index for index, name in enumerate(names) if name in _ID_FIELDS), 0)


def _chain(label: str, id_field: int) -> str:
    """A closing bracket or a link may give the id alone."""
    fields = label.split("-")
    return fields[id_field] if id_field < len(fields) else label


def _mention_nodes(words: list[Word], id_field: int) -> Iterator[tuple[str, list[Word]]]:
    open_mentions = OpenMentions()
    earlier_parts: dict[str, list[Word]] = {}
    for index, word in enumerate(words):
        entity = word.misc.get("Entity", "")
        if _BRACKET.sub("", entity):
            raise PathcorefError(
                f"{word.place}: cannot read Entity={entity}. Write '(id-...', 'id)' or '(id-...)'."
            )
        for opens, whole, closes in _BRACKET.findall(entity):
            chain = _chain(opens or closes, id_field)
            if opens:
                open_mentions.open(chain, index, word.place)
            if not (whole or closes):
                continue
            nodes = words[open_mentions.close(chain, word.place) : index + 1]
            if part := _PART.fullmatch(chain):
                chain = part[1]
                nodes = earlier_parts.pop(chain, []) + nodes
                if part[2] != part[3]:
                    earlier_parts[chain] = nodes
                    continue
            yield chain, nodes
    open_mentions.check_all_closed()
    for chain, nodes in earlier_parts.items():
        raise PathcorefError(
            f"{nodes[0].place}: a mention of {chain!r} lacks its last part. Add it."
        )


def _mention(chain: str, words: list[Word], text: str) -> MentionLabel:
    inside = set(map(id, words))
    tops = [word for word in words if id(word.head) not in inside] or words
    head = next((word for word in tops if word.upos != "PUNCT"), tops[0])
    children = [child for child in head.children if id(child) in inside]
    # UD heads a name by its first word and spaCy by its last, so all of them count.
    heads = [head, *(child for child in children if child.relation in _NAME_RELATIONS)]
    start, end = words[0].start, words[-1].end
    noun = _is_noun(head, children, text[start:end])
    return MentionLabel(start, end, chain, noun, tuple((word.start, word.end) for word in heads))


def _is_noun(head: Word, children: list[Word], phrase: str) -> bool:
    is_clause = any(child.relation in ("cop", "nsubj", "csubj") for child in children)
    if is_clause or head.upos in ("VERB", "AUX", "ADV"):
        return False
    if head.upos == "_":
        return not is_pronoun(phrase)
    if head.upos != "PRON" or children or phrase.lower() in _NOUN_LIKE:
        return True
    return not (head.xpos.startswith("PRP") or is_pronoun(phrase))


def _pronouns(
    document: Document, mentions: list[MentionLabel], id_field: int
) -> Iterator[PronounLabel]:
    split_chains = {
        _chain(link.partition("<")[2], id_field)
        for word in document.words
        for link in (word.misc.get("SplitAnte") or word.misc.get("Split", "")).split(",")
    }
    labels = label_pronouns(
        document.text, mentions, without_noun="nounless", split_chains=split_chains
    )
    by_start = {label.start: label for label in labels}
    for word in document.words:
        form = document.text[word.start : word.end].lower()
        if word.upos not in ("PRON", "_") or not is_third_person(form):
            continue
        label = by_start.get(word.start, PronounLabel(word.start, word.end, "nounless"))
        if form == "it" and word.relation == "expl" and label.kind != "anaphoric":
            label = replace(label, kind="pleonastic", chain=None)
        elif form == "it" and label.kind == "nounless":
            # GUM makes the "it" of weather a subject, so this one may be pleonastic too.
            label = replace(label, kind="unlinked")
        yield label
