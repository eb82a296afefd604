"""Conway's Game of Life and its relatives, exactly and fast.

>>> from lifescope import Pattern
>>> glider = Pattern("glider")
>>> glider[4] == glider.moved(*glider.identify().displacement)
True
>>> Pattern("r-pentomino")[1103].population
116
"""

from ._native import Identity, ObjectCount, Pattern, SearchResult, Universe, __version__, search

__all__ = [
    "Identity",
    "ObjectCount",
    "Pattern",
    "SearchResult",
    "Universe",
    "__version__",
    "search",
]
