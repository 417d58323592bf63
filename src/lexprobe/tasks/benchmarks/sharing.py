"""Which items the spaces of a study are compared on."""

from collections.abc import Sequence

import numpy as np

from lexprobe.runtime.arrays import Bools


def shared_items(covered: Sequence[Bools], min_shared: float) -> tuple[Bools, list[bool]]:
    """The items that the compared spaces all cover, and whether each space is one of those.

    Spaces join in order of falling coverage. One stays out if it would leave fewer than
    `min_shared` of the first one's items, or none. The order in which they are given is no matter.
    """
    order = sorted(range(len(covered)), key=lambda at: (-covered[at].sum(), covered[at].tobytes()))
    shared = covered[order[0]]
    fewest = max(1, min_shared * np.count_nonzero(shared))
    for at in order:
        if np.count_nonzero(shared & covered[at]) >= fewest:
            shared = shared & covered[at]
    return shared, [bool(own[shared].all()) for own in covered]
