"""Run Python without the quotes around its arguments, which `spacy project` keeps on Windows."""

import subprocess
import sys

if __name__ == "__main__":
    sys.exit(subprocess.call([sys.executable, *(argument.strip('"') for argument in sys.argv[1:])]))
