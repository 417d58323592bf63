"""The space of an entry with `path`."""

from lexprobe.spaces.open import open_space
from lexprobe.spaces.sources.pretrained import Request
from lexprobe.spaces.space import Space


def file_space(request: Request) -> Space:
    settings = request.settings
    assert settings.path is not None
    space = open_space(settings.path, request.entries(), unpickle=settings.unpickle)
    # A stored space comes whole, and knows how to look words up.
    entries = request.entries(space.meta.get("normalising"))
    if entries is None:
        return space
    return space.subset([row for row, word in enumerate(space.words) if word in entries])
