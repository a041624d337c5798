"""A name for the commonest kind of array."""

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]
