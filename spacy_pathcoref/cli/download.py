"""Fetch and prepare the accurate model's encoder, so that resolving needs no network."""

from argparse import ArgumentParser, Namespace

from ..errors import PathcorefError
from .encoder_options import add_encoder_arguments, encoder_options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--model", default="accurate", help="accurate (the default), or a folder")
    add_encoder_arguments(parser)


def run(arguments: Namespace) -> None:
    from ..components.sources import load_model
    from ..models.encoder.runtime import encoder_of

    encoder = encoder_of(
        load_model(arguments.model, "pronoun_resolver"), encoder_options(arguments)
    )
    if encoder is None:
        raise PathcorefError(
            f"The model {arguments.model!r} has no encoder, so it needs no download. Leave out "
            "--model."
        )
    print(f"The encoder is ready in {encoder.folder}.")
