"""The classroom that this server is, if it is one: its address, its code and its passes."""

import hmac
import json
import secrets
import time
import unicodedata
from contextlib import suppress
from dataclasses import asdict, dataclass
from urllib.parse import urlencode

from engine.files import cache_folder, write_atomically

ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # without look-alikes
CODE_LENGTH = 8
HOURS = 12  # for which a restarted server keeps its code, so that no one has to join again
UPLOAD_MEGABYTES = 10
STUDENT, TEACHER = "student", "teacher"


@dataclass(frozen=True)
class Room:
    url: str
    code: str
    teacher_key: str
    secret: str
    made: float

    @classmethod
    def open(cls, url: str, *, afresh: bool) -> Room:
        file = cache_folder() / "classroom" / "room.json"
        with suppress(OSError, ValueError, TypeError):
            last = cls(**json.loads(file.read_bytes()))
            if not afresh and last.url == url and time.time() - last.made < HOURS * 3600:
                return last
        code = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
        room = cls(url, code, secrets.token_urlsafe(24), secrets.token_hex(32), time.time())
        with suppress(OSError):
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(file, json.dumps(asdict(room)).encode())
        return room

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:4]} {self.code[4:]}"

    @property
    def join_link(self) -> str:
        return f"{self.url}/?{urlencode({'code': self.code})}"

    def teacher_link(self, url: str) -> str:
        return f"{url}/classroom?{urlencode({'code': self.teacher_key})}"

    def role_for(self, typed: str) -> str | None:
        """Case, spaces and dashes do not matter in the students' code."""
        plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed))).upper()
        roles = {TEACHER: (typed.strip(), self.teacher_key), STUDENT: (plain, self.code)}
        return next((role for role, pair in roles.items() if _same(*pair)), None)

    def pass_for(self, role: str, visitor: str) -> str:
        return hmac.new(
            self.secret.encode(), f"{role} {visitor}".encode(errors="replace"), "sha256"
        ).hexdigest()

    def role_of(self, visitor: str, shown_pass: str) -> str | None:
        return next(
            (role for role in (STUDENT, TEACHER) if _same(shown_pass, self.pass_for(role, visitor))), None
        )


_rooms: list[Room] = []


def hold(room: Room) -> None:
    _rooms[:] = [room]


def room() -> Room | None:
    return _rooms[0] if _rooms else None


def _same(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(errors="replace"), other.encode())
