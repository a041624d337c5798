"""How to reach a cluster: by a join file, which holds its address and its TLS credentials, or by an address.

Whoever can talk to Dask's scheduler can run code on every machine, so plain TCP is for loopback only.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from distributed.security import Security

from engine.installation import command
from engine.messages import InputError
from engine.network import is_loopback

HEADING = "A SeqLab cluster. Keep this file private: whoever has it can run code on every machine."


@dataclass(frozen=True)
class ClusterAddress:
    address: str
    credentials: str | None = None  # a PEM file, whose certificate is its own authority

    @classmethod
    def to(cls, cluster: str) -> Self:
        if not re.match(r"\w+://|[\w.-]+:\d+$", cluster):
            return cls._read(Path(cluster).expanduser())
        parts = urlsplit(cluster if "://" in cluster else f"tcp://{cluster}")
        if parts.scheme != "tls" and not is_loopback(parts.hostname):
            raise InputError(
                "Anyone on the network could run code through {address}. Start the cluster with {command}, "
                "and name its join file instead.",
                address=cluster,
                command=command("scheduler"),
            )
        return cls(cluster)

    @classmethod
    def _read(cls, file: Path) -> Self:
        try:
            text = file.read_text("latin-1")
        except OSError as error:
            raise InputError("Cannot open {path}: {cause}.", path=str(file), cause=error.strerror) from None
        if not (found := re.search(r"^(tls://\S+).*END CERTIFICATE.*END PRIVATE KEY", text, re.M | re.S)):
            raise InputError("{path} is not a cluster's join file, or it is cut short.", path=str(file))
        return cls(found[1], str(file.resolve()))

    @property
    def security(self) -> Security:
        """For a client. With no credentials, Dask's own configuration holds."""
        if not (pem := self.credentials):
            return Security()
        return Security(require_encryption=True, tls_ca_file=pem, tls_client_cert=pem, tls_client_key=pem)


def write_join_file(file: Path, address: str, security: Security) -> None:
    """Only its owner may read it. It replaces an earlier join file, and nothing else."""
    if file.exists() and not file.read_text("latin-1").startswith(HEADING):
        raise InputError("{path} exists, and is not a join file. Choose another name.", path=str(file))
    pem = security.get_tls_config_for_role("worker")
    file.unlink(missing_ok=True)
    with open(file, "x", opener=lambda path, flags: os.open(path, flags, 0o600)) as opened:
        opened.write(f"{HEADING}\n{address}\n{pem['ca_file']}{pem['key']}")
