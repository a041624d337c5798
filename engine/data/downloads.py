"""Files that are fetched when first chosen, and checked against their hash."""

import os
from dataclasses import dataclass
from pathlib import Path

lazy import pooch  # slow to import, and most visits download nothing

from engine.files import cache_folder
from engine.messages import TransientError

PATIENCE = 20  # seconds of silence, after which a download has failed


@dataclass(frozen=True)
class Download:
    file: str
    url: str
    sha256: str

    @property
    def cached(self) -> Path:
        return cache_folder() / "downloads" / self.file

    @property
    def is_there(self) -> bool:
        offline = os.environ.get("SEQLAB_DATA_DIR")
        return self.cached.is_file() or bool(offline and Path(offline, self.file).is_file())

    def fetch(self) -> Path:
        """The file: from `SEQLAB_DATA_DIR` if it is there, else from the cache, else from its address."""
        offline = os.environ.get("SEQLAB_DATA_DIR")
        if offline and (path := Path(offline, self.file)).is_file():
            if pooch.file_hash(str(path)) != self.sha256:
                raise TransientError(
                    "{path} is damaged. Replace it with the file at {url}.", path=str(path), url=self.url
                )
            return path

        folder = self.cached.parent
        where = {"url": self.url, "path": str(Path(offline or folder, self.file))}
        try:
            downloader = pooch.HTTPDownloader(timeout=PATIENCE)
            return Path(pooch.retrieve(self.url, self.sha256, self.file, folder, downloader=downloader))
        except ValueError:
            raise TransientError(
                "The download arrived damaged. Get the file at {url} and save it as {path}.", **where
            ) from None
        except OSError:
            raise TransientError(
                "The download failed. Get the file at {url} and save it as {path}.", **where
            ) from None
