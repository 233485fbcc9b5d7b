"""Exact rough-set reasoning: reducts, the core, minimal rules and consistent blocks.

import rslogic as rs

table = rs.read_table("flu.csv", decision="flu")
print(rs.find_reducts(table))
"""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported when first used, so that the
# command loads only what its question needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
