"""Keeps an output folder to one run at a time and one set of settings, and free of leftovers."""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..bundles import META, replacing
from ..errors import PathcorefError

WORK_VERSION = 1
MANIFEST = "manifest.json"
_TEMPORARY = "." + "[0-9a-f]" * 12 + "-*"  # as `replacing` names them
_ARRAY = re.compile(r"(\w+\.(keys|counts)|prior\.[\w.]+)\.[0-9a-f]{8}\.npy")


@contextmanager
def occupying(work: Path, job: str = "bootstrap") -> Iterator[None]:
    """Shut other runs out, which makes it safe to delete what killed processes left behind."""
    with ExitStack() as stack:
        try:
            work.mkdir(parents=True, exist_ok=True)
            # The system frees the lock when its process ends, so it is never stale.
            stack.enter_context(FileLock(work / "lock", timeout=0))
        except Timeout as error:
            raise PathcorefError(
                f"Another {job} is writing {work.parent}. Wait for it, or give a new folder."
            ) from error
        except OSError as error:
            raise PathcorefError(
                f"Cannot write {work}: {error.strerror}. Give a folder that you can write to."
            ) from error
        _sweep(work)
        stack.callback(_sweep, work)
        yield


def _sweep(work: Path) -> None:
    out = work.parent
    for path in [*out.glob(_TEMPORARY), *work.rglob(_TEMPORARY)]:
        path.unlink(missing_ok=True)
    with suppress(OSError):  # without an index, nothing tells which arrays are leftovers
        index = (out / META).read_bytes()
        for path in out.glob("*.npy"):
            if _ARRAY.fullmatch(path.name) and json.dumps(path.name).encode() not in index:
                path.unlink()


def claim(work: Path, parser: dict[str, Any], counting: dict[str, Any]) -> None:
    """Refuse to mix: the first parse binds a folder to `parser`, the first count to the rest."""
    manifest = work / MANIFEST
    identity = {"work_version": WORK_VERSION, **parser, **counting}
    if any(work.glob("counts/*/[!.]*")) or any(work.glob("merged/*/*/[!.]*")):
        binding = identity
    elif any(work.glob("parses/[!.]*")) and manifest.exists():
        binding = parser
    else:
        binding = {}
    bind(work, identity, binding, "other settings or another parser")


def bind(work: Path, identity: dict[str, Any], binding: dict[str, Any], otherwise: str) -> None:
    """Note the `identity`, unless the manifest differs in the part of it that is `binding`."""
    manifest = work / MANIFEST
    earlier = read_manifest(manifest) if binding else {}
    for key, value in binding.items():
        if earlier.get(key) != value:
            raise PathcorefError(
                f"{work.parent} was made with {otherwise}: {key} was "
                f"{earlier.get(key)!r} and is now {value!r}. Run as before, or give a new folder."
            )
    if earlier != identity:
        with replacing(manifest) as temporary:
            temporary.write_text(json.dumps(identity, indent=1), "utf-8")


def read_manifest(manifest: Path) -> dict[str, Any]:
    try:
        # Not srsly, which reads 0.6 as 0.6000000000000001.
        return dict(json.loads(manifest.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise PathcorefError(
            f"{manifest} is missing or damaged, so the folder's settings are unknown. Restore it, "
            "or give a new folder."
        ) from error
