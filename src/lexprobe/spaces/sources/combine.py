"""The space of an entry with `combine`: other spaces side by side."""

from lexprobe.spaces.grounded.seen import inherited_norms
from lexprobe.spaces.lookup import find_entry
from lexprobe.spaces.side_by_side import (
    blocks_of,
    lengths_of,
    side_by_side,
    unit_rows,
    with_lengths,
)
from lexprobe.spaces.sources.pretrained import Request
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

    def entry(word: str, part: Space) -> str | None:
        return find_entry(word, part) or find_entry(request.written.get(word, word), part)

    found = {word: [entry(word, part) for part in parts] for word in candidates}
    words = [word for word, entries in found.items() if None not in entries]
    subsets = [
        part.subset([part.rows[str(found[word][at])] for word in words])
        for at, part in enumerate(parts)
    ]
    blocks = [block for subset in subsets for block in blocks_of(with_lengths(subset))]
    meta = {"blocks": [block.shape[1] for block in blocks], "lengths": lengths_of(blocks, words)}
    vectors = side_by_side([unit_rows(block) for block in blocks])
    return Space(words, vectors, meta | inherited_norms(parts))
