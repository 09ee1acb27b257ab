"""Runs a prepared encoder with ONNX Runtime."""

import os
import threading
from typing import Any
from weakref import WeakValueDictionary

from ...bundles import Bundle
from ...errors import PathcorefError
from .cache import fingerprint, prepare
from .heads import Heads
from .options import CPU, EncoderOptions
from .pretrained import load_tokenizer, needing_extra
from .shapes import Reach, Window, WindowScores


class Encoder:
    def __init__(self, model: Bundle, options: EncoderOptions) -> None:
        with needing_extra("accurate"):
            import onnxruntime
        if options.provider not in (available := onnxruntime.get_available_providers()):
            raise PathcorefError(
                f"ONNX Runtime has no provider {options.provider!r} here. Use one of "
                f"{', '.join(available)}, or install its build for your GPU, onnxruntime-gpu."
            )
        # Only the CPU has the 8-bit products.
        self._files = prepare(model, options.encoder_folder, quantised=options.provider == CPU)
        self._options, self._heads = options, Heads(model.arrays)
        self.folder = self._files.graph.parent
        self.reach = Reach(*model.meta["encoder"]["reach"])
        self.reads_entities: bool = model.meta["encoder"].get("entities", False)
        # By process: a session's threads do not survive a fork, and freeing it would wait for them.
        self._sessions: dict[int, Any] = {}
        try:
            self.tokenizer = load_tokenizer(self._files.tokenizer)
            self._session()
        except PathcorefError:
            raise
        except Exception as error:  # neither library's errors have a base of their own
            raise PathcorefError(
                f"Cannot load the prepared encoder: {' '.join(str(error).split())}. Delete "
                f"{self.folder}, and it is prepared again."
            ) from error

    def _session(self) -> Any:
        import onnxruntime

        process = 0 if self._options.threads == 1 else os.getpid()
        if process not in self._sessions:
            settings = onnxruntime.SessionOptions()
            settings.intra_op_num_threads = self._options.threads
            settings.enable_mem_pattern = False  # every window has another shape
            settings.add_session_config_entry("session.intra_op.allow_spinning", "0")
            self._sessions[process] = onnxruntime.InferenceSession(
                self._files.graph, settings, [self._options.provider]
            )
        return self._sessions[process]

    def score(self, window: Window) -> WindowScores:
        inputs = {"ids": window.ids, "anaphors": window.anaphors, **window.pooling()._asdict()}
        anaphors, mentions, attention = self._session().run(None, inputs)
        return self._heads(anaphors, mentions, attention, window.codes)


_loaded: WeakValueDictionary[tuple[str, EncoderOptions], Encoder] = WeakValueDictionary()
_loading = threading.Lock()


def encoder_of(model: Bundle, options: EncoderOptions) -> Encoder | None:
    """None if the model has none. Models with the same adapters share one."""
    if "encoder" not in model.meta:
        return None
    key = fingerprint(model), options
    with _loading:
        encoder = _loaded[key] = _loaded.get(key) or Encoder(model, options)
    return encoder
