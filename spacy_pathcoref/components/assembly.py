"""Whether spaCy is building a pipeline from a config, or a user is adding to one.

spaCy calls a factory alike in both cases, but gives a pipeline its config only once the config's
components exist. This reads `_config`, because reading `config` rewrites parts of it.
"""

import weakref
from typing import Any

from spacy.language import Language


class Assembly:
    """The state of a pipeline at the moment when a factory is called."""

    def __init__(self, nlp: Language) -> None:
        self._nlp, self._config = weakref.ref(nlp), nlp._config
        # `spacy.blank` fills in the defaults of every section. A bare `English()` does not, and
        # so passes for unfinished, which only puts off its errors.
        filled = nlp._config.get("training", {}).get("logger")
        self.finished = nlp.path is not None or filled != nlp.default_config["training"]["logger"]

    def came_from_config(self) -> bool:
        """Known only after the factory has returned."""
        nlp = self._nlp()
        return not self.finished and nlp is not None and nlp._config is not self._config

    def last_read_settings(self, name: str) -> dict[str, Any] | None:
        """During `nlp.from_bytes`, which reads the config first, those that were saved."""
        nlp = self._nlp()
        return None if nlp is None else nlp._config.interpolate()["components"].get(name)
