"""Finding the model servers that run on this machine. Call it only when the user has asked for that."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import httpx
import msgspec
from msgspec import Struct

from anima_models.network import transport_to
from anima_models.voice.remote.endpoint import Endpoint

PATIENCE_S = 3.0
MOST_BYTES = 2_000_000


class Place(Struct, frozen=True):
    program: str
    address: str
    listing: str = "/v1/models"


USUAL_PLACES = (
    Place("Ollama", "http://127.0.0.1:11434", "/api/tags"),  # only this list says which models run elsewhere
    Place("LM Studio", "http://127.0.0.1:1234"),
    Place("llama-server", "http://127.0.0.1:8080"),
)


class Offer(Struct, frozen=True):
    """A model that a server has."""

    name: str
    """As a voice: "remote:MODEL@URL"."""
    model: str
    url: str
    program: str
    leaves_the_machine: bool

    @property
    def whereabouts(self) -> str:
        return (
            f"{self.program}, in its cloud: your words leave this machine" if self.leaves_the_machine else self.program
        )


class Found(Struct, frozen=True):
    offers: list[Offer]
    remarks: list[str]
    """Sentences on each server that had nothing to offer, or on there being none."""


class _Model(Struct):
    id: str = ""
    name: str = ""
    remote_host: str | None = None


class _Listing(Struct):
    """OpenAI's has `data`, and Ollama's `models`. llama-server's has both."""

    data: list[_Model] | None = None
    models: list[_Model] | None = None


def find(places: Sequence[Place]) -> Found:
    """Asks each place for its list of models, and sends nothing else. It takes a few seconds at worst."""
    with ThreadPoolExecutor(thread_name_prefix="servers") as pool:
        each = list(pool.map(_look, places))
    found = Found([offer for one in each for offer in one.offers], [said for one in each for said in one.remarks])
    if found.offers or found.remarks:
        return found
    looked = ", ".join(f"{place.program} at {place.address.partition('//')[2]}" for place in places)
    return Found([], [f"No server answered ({looked}). Start one, or give its address yourself."])


def _look(place: Place) -> Found:
    try:
        listing = msgspec.json.decode(_listing(place), type=_Listing)
    except httpx.HTTPStatusError as error:
        remark = {401: "wants a key, so give its address and model yourself", 503: "is still loading its model"}
        said = remark.get(error.response.status_code)
        return Found([], [f"The server at {place.address} {said}."] if said else [])
    except (httpx.HTTPError, ValueError, RecursionError, msgspec.DecodeError):
        return Found([], [])
    if (models := listing.models if listing.data is None else listing.data) is None:
        return Found([], [])  # another program has the port
    offers = []
    for model in models:
        # LM Studio comes with an embedding model, and neither list says which models cannot talk.
        if (name := (model.id or model.name).strip()) and name.isprintable() and "embed" not in name.lower():
            there = Endpoint(place.address, name)
            offers.append(
                Offer(there.name, name, there.url, place.program, bool(model.remote_host or there.in_the_cloud))
            )
    return Found(offers, [] if offers else [f"{place.program} is running, but has no model to talk with."])


def _listing(place: Place) -> bytes:
    give_up_s, body = time.monotonic() + PATIENCE_S, bytearray()
    headers = {"User-Agent": "anima-desktop", "Accept-Encoding": "identity"}
    with (
        httpx.Client(transport=transport_to(place.address, direct=True), timeout=PATIENCE_S, headers=headers) as client,
        client.stream("GET", place.address + place.listing) as response,
    ):
        for data in response.raise_for_status().iter_bytes():
            body += data
            if len(body) > MOST_BYTES or time.monotonic() > give_up_s:
                raise ValueError("it is no list of models")
    return bytes(body)
