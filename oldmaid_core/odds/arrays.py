"""The kinds of array that `exact` and `fast` pass about."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Chances = NDArray[np.float64]
Masks = NDArray[np.uint16]
"""Sets of up to sixteen things: positions, or kinds of card."""
