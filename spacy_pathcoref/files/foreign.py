"""Files that users take for text but that another program must convert first."""

import re
from pathlib import Path

from ..errors import PathcorefError
from .paths import ending

_TO_TEXT = "Convert it to plain text first."
_TO_CSV = "Convert it to CSV first."
_WORD = f"a Word document. {_TO_TEXT}"
_EXCEL = f"an Excel workbook. {_TO_CSV}"
_SLIDES = f"a PowerPoint presentation. {_TO_TEXT}"
_ZIP, _OLE = rb"PK\x03\x04", rb"\xd0\xcf\x11\xe0"

# The content decides, because plain text is sometimes named .doc or .xls. The first match counts.
_BY_START = {
    rb"%PDF-\d": f"a PDF file. {_TO_TEXT}",
    rb"\{\\rtf": f"an RTF document. {_TO_TEXT}",
    rb"PAR1[^\t\n\r -~]": "a Parquet file. Convert it to JSON Lines or CSV first.",
    _ZIP + rb".*word/": _WORD,
    _ZIP + rb".*xl/": _EXCEL,
    _ZIP + rb".*opendocument": "an OpenDocument file. Convert it to plain text or CSV first.",
    _ZIP: "a zip archive. Unpack it first.",
    _OLE: "an older Word or Excel file. Convert it to plain text or CSV first.",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image. Move it away, or give --on-error skip.",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "compressed. Unpack it, or end its name in .gz, .bz2 or .xz.",
}
_OFFICE_BY_ENDING = {
    **dict.fromkeys((".doc", ".docx"), _WORD),
    **dict.fromkeys((".xls", ".xlsx"), _EXCEL),
    **dict.fromkeys((".ppt", ".pptx"), _SLIDES),
}


def refuse_foreign(start: bytes, name: str) -> None:
    """`start` is the file's first bytes."""
    office = re.match(_ZIP + b"|" + _OLE, start) and _OFFICE_BY_ENDING.get(ending(Path(name)))
    known = (what for pattern, what in _BY_START.items() if re.match(pattern, start, re.DOTALL))
    if what := office or next(known, None):
        raise PathcorefError(f"{name}: is {what}")
