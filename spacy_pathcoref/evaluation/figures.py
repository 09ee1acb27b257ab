"""Markdown tables of measured figures, and their places in the manual."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

Figures = Iterator[tuple[str, str]]


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]], n_text_columns: int = 1) -> str:
    rule = ["---" if column < n_text_columns else "---:" for column in range(len(header))]
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (header, rule, *rows))


def publish(figures: Figures, docs: Path | None) -> None:
    """Print each table, and put it between `<!-- name -->` and `<!-- end -->` in the manual."""
    for name, markdown in figures:
        print(f"{name}\n\n{markdown}\n", flush=True)
        block = re.compile(f"<!-- {name} -->.*?<!-- end -->", re.DOTALL)
        filled = f"<!-- {name} -->\n\n{markdown}\n\n<!-- end -->"
        for page in [*docs.glob("*.md"), *docs.parent.glob("README.md")] if docs else ():
            before, *after = block.split(page.read_text("utf-8"))
            if after:
                page.write_text(filled.join([before, *after]), "utf-8")
