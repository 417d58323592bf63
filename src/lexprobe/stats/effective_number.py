"""How many independent observations groups of unequal size amount to.

It stands alone because the control of semantic change imports it, and trains again if it changes.
"""

import numpy as np

from lexprobe.runtime.arrays import Ints


def effective_number(sizes: Ints) -> float:
    """Kish's: one large group and many scraps count as little more than one."""
    return float(sizes.sum()) ** 2 / float(np.square(sizes, dtype=np.float64).sum())
