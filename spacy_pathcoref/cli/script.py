"""The command line of a script in scripts/, from the signature of its `main`."""

import inspect
import sys
from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Callable
from typing import Any, NoReturn, get_args, get_origin

from .running import exit_status


def run_script(main: Callable[..., object]) -> NoReturn:
    """A parameter with a default is an option. Its type is T, `T | None` or `list[T]`."""
    docstrings = (sys.modules[main.__module__].__doc__, main.__doc__)
    parser = ArgumentParser(description=" ".join(filter(None, docstrings)))
    for name, parameter in inspect.signature(main, eval_str=True).parameters.items():
        hint = parameter.annotation
        options: dict[str, Any] = {"type": (get_args(hint) or [hint])[0]}
        if hint is bool:
            options = {"action": BooleanOptionalAction}
        elif get_origin(hint) is list:
            options["nargs"] = "+"
        if parameter.default is parameter.empty:
            parser.add_argument(name, **options)
        else:
            parser.add_argument(f"--{name.replace('_', '-')}", default=parameter.default, **options)
    sys.exit(exit_status(parser.prog, lambda given: main(**vars(given)), parser.parse_args()))
