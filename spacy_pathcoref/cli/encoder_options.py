"""The options of the commands that can run the accurate model."""

from argparse import ArgumentParser, Namespace
from typing import Any

from ..models.encoder.options import EncoderOptions

_KEYS = ("encoder_folder", "provider", "threads")


def add_encoder_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the accurate model").add_argument
    add("--encoder-folder", metavar="FOLDER", help="its base model (default: from Hugging Face)")
    add("--provider", metavar="NAME", help="ONNX Runtime's, such as CUDAExecutionProvider")
    add("--threads", type=int, metavar="N", help="for each process; 0 for all cores (default: 1)")


def encoder_config(arguments: Namespace) -> dict[str, Any]:
    """The components' settings that were given."""
    return {key: value for key in _KEYS if (value := getattr(arguments, key)) is not None}


def encoder_options(arguments: Namespace) -> EncoderOptions:
    return EncoderOptions(**encoder_config(arguments))
