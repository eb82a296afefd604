"""Tests of the module `lifescope`."""

import doctest
import pickle
import re
import subprocess
import sys
import threading
from pathlib import Path

import lifescope
import numpy as np
import pytest
from lifescope import Pattern, Universe

GLIDER = Pattern("bo$2bo$3o!")
ENDLESS = Pattern("glider", "B3/S23:T50,50")


def life_on_torus(cells):
    shifts = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    counts = sum(np.roll(cells, shift, (0, 1)) for shift in shifts)
    return ((counts == 3) | (counts == 4) & (cells == 1)).astype(np.uint8)


def soup(seed, shape=(20, 30)):
    return np.random.default_rng(seed).integers(0, 2, shape, np.uint8)


def test_patterns_come_from_text_names_apgcodes_files_and_pickles():
    GLIDER.moved(-9, 4)[4].save("a.mc.gz")
    loaded = Pattern.load(Path("a.mc.gz"))
    assert (loaded.generation, loaded.bounds) == (4, (-8, 5, 3, 3))
    assert loaded == pickle.loads(pickle.dumps(loaded)) == Pattern(loaded.rle())
    assert len({loaded, GLIDER.moved(-8, 5), GLIDER}) == 2
    assert Pattern("lwss").population == Pattern("xq4_6frc").population == 12
    assert Pattern("glider", "HighLife").rule == GLIDER.with_rule("B36/S23").rule == "B36/S23"
    assert not Pattern() and Pattern().bounds is None


@pytest.mark.parametrize("engine", ["auto", "cpu", "gpu"])
def test_stepping_equals_numpy(engine):
    cells = soup(1)
    pattern = Pattern.from_array(cells, "B3/S23:T30,20", -15, -10)
    universe = Universe(pattern, engine)
    universe.step(25)
    for _ in range(25):
        cells = life_on_torus(cells)
    assert np.array_equal(pattern[25].to_array((-15, -10, 30, 20)), cells)
    assert universe.pattern() == pattern[25]


def test_turning_slicing_and_set_operations_equal_numpy():
    a, b = soup(2), soup(3)
    p, q = Pattern.from_array(a), Pattern.from_array(b)
    for turns in range(-1, 5):
        assert np.array_equal(p.rotated(turns).to_array(), np.rot90(a, -turns))
    for axis, expected in [("x", a[:, ::-1]), ("y", a[::-1]), ("xy", a.T)]:
        assert np.array_equal(p.flipped(axis).to_array(), expected)
    assert Pattern.from_cells([(3, 1)]).rotated().cells().tolist() == [[-1, 3, 1]]
    for got, expected in [(p | q, a | b), (p & q, a & b), (p ^ q, a ^ b), (p - q, a > b)]:
        assert got == Pattern.from_array(expected)
    assert p[4:9, 2:] == Pattern.from_array(a[2:, 4:9], x=4, y=2)
    assert [p[x, 7] for x in range(30)] == a[7].tolist()
    assert Pattern.from_cells(p.cells()) == p


def test_a_vast_pattern_is_combined_without_being_listed():
    gun = Pattern("gosper-glider-gun")[30 * 2**50]
    assert (gun - gun[:100, :]).population == gun[100:, :].population > 5 * 2**49
    assert gun._repr_png_().startswith(b"\x89PNG")
    for listing in [gun.cells, gun.to_array]:
        with pytest.raises(MemoryError):
            listing()


def test_a_universe_is_edited_in_place():
    universe = Universe(engine="hashlife")
    universe.paste(GLIDER, 100, 0)
    universe[0, 0] = 1
    assert (universe[0, 0], universe.population) == (1, 6)
    universe.clear((-5, -5, 10, 10))
    universe.step(4 * 10**15)
    assert (universe.engine, universe.bounds) == ("hashlife", (10**15 + 100, 10**15, 3, 3))


def test_identify_census_and_search(program):
    found = GLIDER.identify()
    assert (found.kind, found.period, found.apgcode) == ("spaceship", 4, "xq4_153")
    census = Pattern("r-pentomino")[1103].census()
    assert [(each.name, each.count) for each in census[:2]] == [("block", 8), ("glider", 6)]
    result = lifescope.search(50, seed=3)
    printed = subprocess.check_output([program, *"search --soups 50 --seed 3".split()], text=True)
    assert re.search(rf" {result.objects[0].count} +{result.objects[0].name}", printed)
    soup_number, lifespan = result.longest_lived[0]
    assert result.soup(soup_number).identify().settles_at == lifespan


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: Pattern("no such thing?"), ValueError),
        (lambda: Pattern.load("missing.rle"), FileNotFoundError),
        (lambda: Pattern.from_array([[0, 2]]), ValueError),
        (lambda: Pattern.from_array([[0, 257]]), ValueError),
        (lambda: Pattern.from_array([[0.5]]), ValueError),
        (lambda: Pattern.from_array([1, 0]), ValueError),
        (lambda: Pattern.from_cells([(2**62, 0)]), ValueError),
        (lambda: GLIDER[-1], ValueError),
        (lambda: GLIDER["x"], TypeError),
        (lambda: list(GLIDER), TypeError),
        (lambda: GLIDER | ENDLESS, ValueError),
        (lambda: GLIDER.moved(2**63 - 1, 0), ValueError),
        (lambda: ENDLESS.moved(50, 0), ValueError),
        (lambda: Universe(ENDLESS, "hashlife"), ValueError),
        (lambda: Universe(GLIDER, "quicklife"), ValueError),
        (lambda: lifescope.search(1, "WireWorld"), ValueError),
    ],
)
def test_bad_input_raises(call, error):
    with pytest.raises(error):
        call()


@pytest.mark.parametrize("work", ["p[10**15]", "Universe(p).step(10**15)", "search(10**9)"])
def test_other_threads_run_during_long_work_and_ctrl_c_stops_it(interrupt, work):
    script = (
        "import threading\nfrom lifescope import *\np = Pattern('glider', 'B3/S23:T50,50')\n"
        "threading.Timer(0.2, print, kwargs={'flush': True}).start()\n"
        f"try: {work}\nexcept KeyboardInterrupt: print('stopped')"
    )
    assert interrupt(sys.executable, "-c", script) == (0, "stopped\n")


def test_threads_advance_patterns_at_once():
    results = []
    acorn = Pattern("acorn")
    threads = [threading.Thread(target=lambda: results.append(acorn[5206])) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [each.population for each in results] == [633] * 4


def test_the_stubs_match_the_module():
    Path("allowed").write_text(r"lifescope\._native\.(Pattern\.__r\w+__|Universe\.__delitem__)")
    stubtest = [sys.executable, "-m", "mypy.stubtest", "lifescope", "--allowlist", "allowed"]
    result = subprocess.run(stubtest, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_the_examples_in_the_module_and_in_the_manual_work():
    manual = Path(__file__).parents[2] / "docs/scripts.md"
    manual_results = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    for results in [doctest.testmod(lifescope), manual_results]:
        assert results.attempted > 0 and results.failed == 0
