"""`python -m spacy_pathcoref` is the `pathcoref` command."""

import sys

from .cli import main

if __name__ == "__main__":
    sys.exit(main())
