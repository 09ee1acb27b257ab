"""Check that the sources are there and unchanged. `spacy project assets` exits 0 even if not."""

import hashlib
import sys
from pathlib import Path

from spacy_pathcoref.cli.script import run_script

CHECKSUMS = Path("assets/sources.md5")
# An archive's bytes depend on who packed it, so these are only looked for.
ARCHIVES = ("upstream/gum.tar.*", "upstream/litbank.tar.*", "upstream/gap.tar.*")


def main(data: Path, out: Path) -> None:
    faults = [f"{data / pattern} is missing" for pattern in ARCHIVES if not any(data.glob(pattern))]
    for line in CHECKSUMS.read_text("utf-8").splitlines():
        expected, name = line.split(maxsplit=1)
        if not (data / name).is_file():
            faults.append(f"{data / name} is missing")
        elif hashlib.md5((data / name).read_bytes()).hexdigest() != expected:
            faults.append(f"{data / name} has changed")
    if faults:
        sys.exit(
            f"{len(faults)} sources cannot be used: {'; '.join(faults[:4])}. Point --vars.data at "
            "a copy of them; docs/training.md says what can be fetched."
        )
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(f"{data}\n{CHECKSUMS.read_text('utf-8')}", "utf-8")


if __name__ == "__main__":
    run_script(main)
