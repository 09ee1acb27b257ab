"""The pretrained model: finding its files, and reading its weights."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...errors import PathcorefError
from .shapes import MATRICES, NORMS

if TYPE_CHECKING:
    from tokenizers import Tokenizer

FILES = ("config.json", "tokenizer.json", "model.safetensors")


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise PathcorefError(
            f"The accurate model needs the package {error.name}. Install spacy-pathcoref with its "
            f'extra: pip install ".[{extra}]" in its folder.'
        ) from error


class Affine(NamedTuple):
    weight: np.ndarray  # of a matrix: shape (inputs, outputs)
    bias: np.ndarray


@dataclass(frozen=True)
class Source:
    """A RoBERTa model on Hugging Face, or in a folder with the same files."""

    name: str
    revision: str

    def fetch(self) -> Path:
        if not self.revision:
            return Path(self.name)
        with needing_extra("accurate"):
            from huggingface_hub import snapshot_download
        try:
            return Path(
                snapshot_download(self.name, revision=self.revision, allow_patterns=list(FILES))
            )
        except Exception as error:  # the client's errors and its transport's share no base
            raise PathcorefError(
                f"Cannot download {self.name} from Hugging Face ({type(error).__name__}). Check "
                "the network, run `pathcoref download` where there is one, or name a folder that "
                "holds the model with `encoder_folder`."
            ) from error


def load_tokenizer(file: Path) -> "Tokenizer":
    with needing_extra("accurate"):
        from tokenizers import Tokenizer
    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # a "<s>" in the text is text
    return tokenizer


class Pretrained:
    """The weights are read when they are asked for, so that few are in memory at once."""

    def __init__(self, folder: Path) -> None:
        with needing_extra("accurate"):
            from safetensors import SafetensorError, safe_open
        if missing := [name for name in FILES if not (folder / name).is_file()]:
            raise PathcorefError(
                f"{folder} has no {missing[0]}. Give a folder with the encoder's "
                f"{', '.join(FILES)}."
            )
        self.folder = folder
        try:
            config = json.loads((folder / "config.json").read_bytes())
            self._file = safe_open(folder / "model.safetensors", "np")
            self.width: int = config["hidden_size"]
            self.n_heads: int = config["num_attention_heads"]
            self.epsilon: float = config["layer_norm_eps"]
            self._first_position: int = config["pad_token_id"] + 1
            self._prefix = "roberta." * any(key.startswith("roberta.") for key in self._file.keys())  # noqa: SIM118
            self.first_norm()
        except (ValueError, KeyError, SafetensorError) as error:
            raise PathcorefError(
                f"Cannot read the encoder in {folder}: {error}. Copy or download a RoBERTa model "
                "there again."
            ) from error

    def _read(self, name: str) -> np.ndarray:
        return self._file.get_tensor(self._prefix + name).astype(np.float32, copy=False)

    def _affine(self, name: str) -> Affine:
        return Affine(self._read(f"{name}.weight").T, self._read(f"{name}.bias"))

    def checksum(self) -> int:
        """Of one matrix, which any other training of the model would have changed."""
        return zlib.crc32(self.matrix(0, "merge").weight.tobytes())

    def words(self) -> np.ndarray:
        return self._read("embeddings.word_embeddings.weight")

    def positions(self) -> np.ndarray:
        positions = self._read("embeddings.position_embeddings.weight")[self._first_position :]
        return positions + self._read("embeddings.token_type_embeddings.weight")[0]

    def first_norm(self) -> Affine:
        return self._affine("embeddings.LayerNorm")

    def matrix(self, layer: int, name: str) -> Affine:
        parts = [self._affine(f"encoder.layer.{layer}.{part}") for part in MATRICES[name]]
        return Affine(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))

    def norm(self, layer: int, after: str) -> Affine:
        return self._affine(f"encoder.layer.{layer}.{NORMS[after]}")
