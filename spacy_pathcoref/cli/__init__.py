"""The `pathcoref` command: arguments and progress only. Each subcommand has a module."""

import argparse
import io
import sys
from collections.abc import Sequence

from . import benchmark, bootstrap, cast, convert, download, evaluate, lookup, resolve, teach, train
from .running import exit_status

_COMMANDS = (resolve, cast, download, lookup, bootstrap, convert, train, teach, evaluate, benchmark)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pathcoref", description='Tell what a pronoun, or the word "one", stands for.'
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in _COMMANDS:
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Whatever the locale, and with the input's own line ends.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    arguments = build_parser().parse_args(argv)
    return exit_status("pathcoref", arguments.run, arguments)
