"""The space of an entry with `combine`: other spaces side by side."""

import numpy as np

from lexprobe.runtime.arrays import Float32s
from lexprobe.spaces.lookup import find_entry
from lexprobe.spaces.pretrained import Request
from lexprobe.spaces.seen import inherited_norms
from lexprobe.spaces.space import Space


def combined_space(request: Request) -> Space:
    """The words that every part has, each looked up by that part's own rules.

    Each block has length 1, so the cosine of two words is the mean of their cosines in the parts.
    `meta["blocks"]` gives the widths; a part that is itself combined brings its own blocks.
    """
    parts = [Space.load(folder) for folder in request.parts]
    candidates = [word.strip() for word in request.words]
    if request.settings.words == "all":
        candidates = [*min((part.words for part in parts), key=len), *candidates]
    found = {word: [find_entry(word, part) for part in parts] for word in candidates}
    words = [word for word, entries in found.items() if None not in entries]
    blocks = [
        block
        for at, part in enumerate(parts)
        for block in _unit_blocks(part, [part.rows[str(found[word][at])] for word in words])
    ]
    meta = {"blocks": [block.shape[1] for block in blocks], **inherited_norms(parts)}
    return Space(words, np.hstack(blocks), meta)


def _unit_blocks(space: Space, rows: list[int]) -> list[Float32s]:
    cuts = np.cumsum(space.meta.get("blocks", [])[:-1], dtype=np.int64)
    blocks = np.hsplit(space.take(rows), cuts)
    return [block / np.linalg.norm(block, axis=1, keepdims=True) for block in blocks]
