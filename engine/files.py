"""Where SeqLab keeps things on disk, and how large they may be."""

import os
import secrets
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from engine.messages import InputError, TransientError

MEGABYTE = 1_000_000


def cache_folder() -> Path:
    return Path(os.environ.get("SEQLAB_CACHE_DIR") or user_cache_path("seqlab", appauthor=False))


def work_folder() -> Path:
    """For what cannot be made again: answers, notes and uploads."""
    return Path(os.environ.get("SEQLAB_WORK_DIR") or user_data_path("seqlab", appauthor=False))


def allowed(megabytes: int) -> int:
    """A reader's own limit, or the lower one that a classroom sets."""
    return min(megabytes, int(os.environ.get("SEQLAB_MEGABYTES") or megabytes))


def too_large(megabytes: int) -> InputError:
    return InputError("The file holds more than {limit} MB, unpacked. Try a part of it.", limit=megabytes)


def unusable(error: OSError) -> TransientError:
    return TransientError("SeqLab cannot use its cache folder: {cause}.", cause=str(error.strerror or error))


def write_atomically(path: Path, content: bytes) -> None:
    """A reader sees the old file or the whole new one, even if this process dies midway."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
