"""Answers that a page leaves for its browser to fetch, each at a secret address. A fetch draws nothing."""

import secrets
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from seqlab.language import language, speaking

GONE = 410


@dataclass(eq=False)
class Offer:
    """It stands until its tab replaces it, withdraws it or closes."""

    answer: Callable[[Offer], Awaitable[Any]]
    about: Hashable
    language: str = field(default_factory=language)
    secret: str = field(default_factory=secrets.token_hex)

    @property
    def stands(self) -> bool:
        return self.secret in _offers


_offers: WeakValueDictionary[str, Offer] = WeakValueDictionary()


def offer(name: str, answer: Callable[[Offer], Awaitable[Any]], about: Hashable = None) -> str:
    """The address, relative to the page. It stays the same for as long as the offer is `about` the same."""
    held = st.session_state.get(f"offer.{name}")
    if about is None or not held or (held.about, held.language) != (about, language()):
        withdraw(name)
        held = st.session_state[f"offer.{name}"] = Offer(answer, about)
        _offers[held.secret] = held
    held.answer = answer
    return f"_offers/{held.secret}"


def withdraw(name: str) -> None:
    if held := st.session_state.pop(f"offer.{name}", None):
        del _offers[held.secret]


async def _respond(request: Request) -> Response:
    if held := _offers.get(request.path_params["secret"]):
        speaking.set(held.language)
        answer = await held.answer(held)
        if held.stands:
            return JSONResponse(answer, headers={"cache-control": "no-store"})
    return Response(status_code=GONE, headers={"cache-control": "no-store"})


ROUTE = Route("/{prefix:path}_offers/{secret}", _respond)
