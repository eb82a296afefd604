"""Times the work that WORK names, and writes the seconds to RESULT, as `work.lua` does."""

import os
from pathlib import Path

import golly as g


def setcell() -> None:
    for y in range(1000):
        for x in range(1000):
            g.setcell(x, y, (x ^ y) & 1)


def getcell() -> None:
    for y in range(1000):
        for x in range(1000):
            g.getcell(x, y)


def run() -> None:
    for _ in range(100_000):
        g.run(1)
        g.getpop()


def evolve() -> None:
    soup = g.getcells(g.getrect())
    for _ in range(100_000):
        g.evolve(soup, 1)


name = os.environ["WORK"]
g.new(name)
if name == "getcell":
    setcell()
elif name == "run":
    g.putcells(g.parse("2bo4bo$2ob4ob2o$2bo4bo!"))
elif name == "evolve":
    g.select([0, 0, 16, 16])
    g.randfill(50)
started = g.millisecs()
globals()[name]()
g.getpop()
Path(os.environ["RESULT"]).write_text(f"{(g.millisecs() - started) / 1000}\n")
