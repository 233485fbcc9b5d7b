"""How kernels are compiled, and the machine instructions that numba does not offer."""

from rslogic.compiled.jit import inline, kernel, plain
from rslogic.compiled.words import NONE, ONE, bit_of, lowest, popcount

__all__ = ["NONE", "ONE", "bit_of", "inline", "kernel", "lowest", "plain", "popcount"]
