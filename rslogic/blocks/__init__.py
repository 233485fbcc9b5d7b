"""Maximal consistent blocks: the largest sets of rows that are pairwise tolerant."""

from rslogic.blocks.block import Block
from rslogic.blocks.family import Blocks
from rslogic.blocks.find import blocks_of, find_blocks

__all__ = ["Block", "Blocks", "blocks_of", "find_blocks"]
