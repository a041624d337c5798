"""From a path to the bytes of the files in it: plain, gzipped or zipped. No limit is passed on the way."""

import gzip
import hashlib
import io
import re
import sys
import zipfile
import zlib
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.data.formats import document_format, unreadable
from engine.data.limits import TEXT_MEGABYTES
from engine.files import MEGABYTE, allowed, too_large
from engine.messages import InputError
from engine.runs.source import Source

HIDDEN = re.compile(r"(?:^|/)(?:\.|__MACOSX|~\$|Thumbs\.db$|desktop\.ini$)")
PAPERWORK = re.compile(r"(?i)(?:^|/)(?:readme|licen[cs]e|_about|citation|metadata_)[^/]*$|\.(?:xml|ids)$")
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def read_file(path: Path, *, megabytes: int) -> bytes:
    """The content of a file, or of the one data file in a zip."""
    files = read_files(path, megabytes=megabytes)
    if len(files) > 1:
        raise too_many(files)
    return next(iter(files.values()))


def read_files(path: Path, *, megabytes: int) -> dict[str, bytes]:
    """The data files in a zip, by name. Any other file comes alone, and has no name."""
    megabytes = allowed(megabytes)
    try:
        with path.open("rb") as file:
            most = min(path.stat().st_size or sys.maxsize, megabytes * MEGABYTE + 1)  # a pipe has no size
            content = _unpacked(file.read(most), megabytes)
    except OSError as error:
        raise InputError("Cannot open {path}: {cause}.", path=path.name, cause=error.strerror) from None
    if not (archive := _as_archive(content)):
        return {"": content}
    entries = [entry for entry in archive.infolist() if not (entry.is_dir() or HIDDEN.search(entry.filename))]
    entries = [entry for entry in entries if not PAPERWORK.search(entry.filename)] or entries
    if not entries:
        raise InputError("The file is empty.")
    if len(entries) > 2:
        raise too_many({entry.filename: b"" for entry in entries})
    if sum(entry.file_size for entry in entries) > megabytes * MEGABYTE:
        raise too_large(megabytes)
    try:
        packed = {entry.filename: archive.read(entry) for entry in entries}
    except ZIP_ERRORS:
        raise _damaged() from None
    files = {name: _unpacked(content, megabytes) for name, content in packed.items()}
    if any(map(_as_archive, files.values())):
        raise InputError("This zip holds another zip. Unpack it, and choose the data file.")
    return files


def bundle(contents: list[bytes]) -> bytes:
    """Files that belong together, as one zip. Equal files give equal bytes."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for number, content in enumerate(contents):
            archive.writestr(zipfile.ZipInfo(str(number)), content)
    return packed.getvalue()


def bundled(*paths: Path) -> Source:
    """Files that belong together, as one data set, which lasts as long as this process."""
    content = bundle([read_file(path, megabytes=TEXT_MEGABYTES) for path in paths])
    joined = Path(_scratch().name, hashlib.sha256(content).hexdigest())
    joined.write_bytes(content)
    return Source(joined.name, " + ".join(path.name for path in paths), joined)


def too_many(files: dict[str, bytes]) -> InputError:
    if all(map(str.isdigit, files)):  # a bundle
        return InputError("These {count} files do not belong together. Choose one alone.", count=len(files))
    return InputError(
        "This zip holds {count:,} data files: {names}. Unpack it, and choose one.",
        count=len(files),
        names=", ".join(files),
    )


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="seqlab-")


def _unpacked(content: bytes, megabytes: int) -> bytes:
    limit = megabytes * MEGABYTE
    if content.startswith(b"\x1f\x8b") and len(content) <= limit:
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
        except OSError, EOFError, zlib.error:
            raise InputError("This gzip file is damaged or cut short. Try copying it again.") from None
    if len(content) > limit:
        raise too_large(megabytes)
    return content


def _as_archive(content: bytes) -> zipfile.ZipFile | None:
    """None if it is no zip, or is a spreadsheet, which is a zip inside."""
    if not content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return None
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except ZIP_ERRORS:
        raise _damaged() from None
    document = document_format(archive.namelist())
    if document == "Excel" or b"opendocument.spreadsheet" in content[:200]:
        return None
    if document:
        raise unreadable(document)
    return archive


def _damaged() -> InputError:
    return InputError("This zip or Excel file is damaged, cut short or locked by a password. Save it again.")
