"""Runs parsed arguments, and turns what happens into lines on standard error and a status."""

import logging
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from ..errors import PathcorefError
from ..files.paths import refuse_remote


def exit_status(program: str, run: Callable[[Namespace], object], arguments: Namespace) -> int:
    log, handler = logging.getLogger("spacy_pathcoref"), logging.StreamHandler()
    handler.setFormatter(logging.Formatter(f"{program}: %(message)s"))
    log.addHandler(handler)
    try:
        for value in vars(arguments).values():
            if isinstance(value, Path):
                refuse_remote(value)
        run(arguments)
        sys.stdout.flush()
    except PathcorefError as error:
        print(f"{program}: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    finally:
        log.removeHandler(handler)
    return 0
