"""How kernels are compiled, and the machine instructions that numba does not offer."""

from rslogic.compiled.jit import inline, kernel, plain, plain_parts
from rslogic.compiled.words import NONE, ONE, bit_of, lowest, popcount

__all__ = [
    "NONE",
    "ONE",
    "bit_of",
    "inline",
    "kernel",
    "lowest",
    "plain",
    "plain_parts",
    "popcount",
]
