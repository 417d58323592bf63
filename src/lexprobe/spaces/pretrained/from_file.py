"""The space of an entry with `path`."""

from lexprobe.spaces.lookup import possible_entries
from lexprobe.spaces.pretrained.build import Request
from lexprobe.spaces.space import Space
from lexprobe.spaces.spelling import open_spelt


def file_space(request: Request) -> Space:
    settings = request.settings
    assert settings.path is not None
    space = open_spelt(settings.path, settings, request.wanted, unpickle=settings.unpickle)
    if request.wanted is None or not settings.path.is_dir():
        return space
    entries = possible_entries(request.wanted, space.meta)  # a stored space comes whole
    return space.subset([row for row, word in enumerate(space.words) if word in entries])
