"""Names for the kinds of array that go between modules."""

import numpy as np
from numpy.typing import NDArray

Word = np.uint64
Words = NDArray[np.uint64]
Ints = NDArray[np.int64]
Int32s = NDArray[np.int32]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Codes = NDArray[np.int32]
"""A small number for each row, which stands for its value; negative for a gap."""
