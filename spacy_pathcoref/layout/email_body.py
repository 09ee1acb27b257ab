"""The layout of an e-mail's plain body: quoted lines, short lines and the signature."""

import re

from .builder import Fragment, LayoutBuilder

# How a line opens in the headers of a quoted or forwarded message.
QUOTED_FIELD = r"\*?(?P<name>From|To|Cc|Sent|Date|Subject):"

_LINE = re.compile(
    r"(?<![^\r\n])(?P<marks>(?:[ \t]{0,3}>)*+)[ \t]*+(?P<words>[^\r\n]*)(?:\r\n?|\n|\Z)"
)
_RULE = re.compile(r"[-_=*~]{2,}(?:[^\r\n]{0,40}[-_=*~]{2,})?|Begin forwarded message:")
_FIELD = re.compile(rf"{QUOTED_FIELD}|\w+: .*\w@\w")
_BOILERPLATE = re.compile(r"^Sent from my |intended (?:only |solely )?(?:recipient|for the)")
_SIGNED = "-----BEGIN PGP SIGNED MESSAGE-----"
_SHORT_LINE = 40  # characters; a wrapped line is longer


def add_plain_body(builder: LayoutBuilder, fragment: Fragment, breaks_words: bool) -> None:
    """Quoted headers, signatures and signed text are read, and never edited.

    breaks_words: A space at a line's end is none, as with `delsp=yes`.
    """
    previous, in_signature, is_joined = "", False, False
    is_signed = _SIGNED in fragment.text
    for line in _LINE.finditer(fragment.text):
        words, depth = line["words"].rstrip(), line["marks"].count(">")
        is_rule, is_field = _RULE.fullmatch(words), _FIELD.match(words)
        if depth != builder.n_open_quotations or is_rule or is_field:
            previous, in_signature = "", words == "--"
        builder.n_open_quotations = depth
        in_signature |= bool(_BOILERPLATE.search(words))
        if is_rule or not words:
            previous = ""
            continue
        ended = len(previous) < _SHORT_LINE and not words[0].islower() and words[0] != "<"
        if not previous or (ended and not is_joined) or in_signature:
            builder.open_block("paragraph", "text")
        if not is_joined:
            builder.add_space()
        is_joined = breaks_words and line["words"] == f"{words} "
        start = line.start("words")
        if in_signature or is_field or is_signed:
            builder.add_words(fragment, start, start + len(words), "label")
        else:
            builder.add_text(fragment, start, start + len(words))
        previous = "" if is_field else words
