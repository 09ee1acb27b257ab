"""Where the shipped tables, models and settings are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds them inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent

TABLES = _ROOT / "assets" / "tables"
MODELS = _ROOT / "assets" / "models"
CONFIGS = _ROOT / "configs"
