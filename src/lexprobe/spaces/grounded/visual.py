"""The space of an entry with `images`."""

from lexprobe.spaces.pretrained.build import Request
from lexprobe.spaces.space import Space
from lexprobe.vision.shards import join_shards


def visual_space(request: Request) -> Space:
    """The request's `parts` are the shards of described images."""
    return Space(*join_shards(request.parts))
