"""List WordNet's verbs of cognition, which the paper's classifier of "one" reads."""

from pathlib import Path

from spacy_pathcoref.cli.script import run_script

VERB_COGNITION = "31"  # the number of that lexicographer file
HEADER = (
    "# The verbs with a sense in verb.cognition, from WordNet 3.0.\n"
    "# WordNet 3.0 Copyright 2006 by Princeton University. All rights reserved. Used under the\n"
    "# WordNet licence: https://wordnet.princeton.edu/license-and-commercial-use\n"
)


def main(wordnet: Path, out: Path) -> None:
    verbs: set[str] = set()
    for line in (wordnet / "data.verb").read_text("utf-8").splitlines():
        _, file, _, n_words, *rest = [*line.split(), "", "", "", ""]
        if file == VERB_COGNITION and not line.startswith(" "):
            verbs.update(word for word in rest[: 2 * int(n_words, 16) : 2] if word.isalpha())
    out.write_text(HEADER + "".join(f"{verb}\n" for verb in sorted(verbs)), "utf-8")


if __name__ == "__main__":
    run_script(main)
