"""Tests of the module `golly`. The commands themselves are compared with Golly's through Lua."""

import json
import subprocess
import sys
import venv
from pathlib import Path

import golly as g
import numpy as np
import pytest


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def test_commands_take_and_give_pythons_types():
    g.new("")
    g.setrule("Life")
    g.putcells((0, 0, 1.0, 0, np.int64(2), 0), 10, 20)
    assert g.getcells(g.getrect()) == [10, 20, 11, 20, 12, 20]
    assert g.evolve(np.array([0, 0, 1, 0, 2, 0]), 1) == [1, -1, 1, 0, 1, 1]
    g.run(1001)
    assert (g.getgen(b","), g.getgen(","), g.getpop(), g.empty()) == ("1,001", "1,001", "3", False)
    g.setpos("-7", "8")
    assert g.getpos() == ("-7", "8")
    g.select([10, 19, 4, 3])
    g.copy()
    assert g.getclip() == [4, 3, 1, 0, 1, 1, 1, 2]
    g.save(Path("a.rle"), "rle")
    assert g.load(Path("a.rle")) == [0, 0, 0, 1, 0, 2]


def test_errors_are_the_exceptions_that_golly_raises():
    with pytest.raises(RuntimeError, match="setrule error"):
        g.setrule("B9")
    for call in [lambda: g.setcell(0.5, 0, 1), lambda: g.run("1"), lambda: g.evolve([None], 1)]:
        with pytest.raises(TypeError, match="argument 1"):
            call()
    with pytest.raises(SystemExit):
        g.exit()


def test_the_stubs_list_every_command():
    stubs = Path(g.__file__).with_suffix(".pyi").read_text().splitlines()
    listed = {line[4:].split("(")[0] for line in stubs if line.startswith("def ")}
    assert listed == {name for name in vars(g) if not name.startswith("_")}


def test_plain_python_runs_a_script_with_its_files_beside_it():
    Path("mine").mkdir()
    Path("mine/row.rle").write_text("3o!")
    Path("mine/a.py").write_text(
        "from golly import *\nopen('row.rle')\n"
        "show(getpop() + getstring('?', 'x'))\nexit('bye')\n1/0"
    )
    for command in [["mine/a.py"], ["-m", "golly", "mine/a.py"]]:
        result = run(sys.executable, *command)
        assert (result.returncode, result.stdout) == (0, "3x\nbye\n"), result.stderr


def test_the_program_runs_python_with_numpy_glife_and_a_lua_script(program):
    Path("Scripts/Python/glife").mkdir(parents=True)
    Path("Scripts/Python/glife/__init__.py").write_text("import golly\nsize = golly.getselrect()")
    Path("b.lua").write_text("golly().run(2)")
    Path("a.py").write_text(
        "import glife, numpy, golly as g\nprint('noise')\ng.open('b.lua')\n"
        "g.run(int(g.getstring('?')))\ng.exit(str(numpy.sum(glife.size)))"
    )
    arguments = "script a.py glider --select all --answer 6 --path Scripts --json".split()
    report = json.loads(run(program, *arguments).stdout)
    assert (report["generation"], report["population"], report["messages"]) == (8, 5, ["6"])


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("import golly\n\ngolly.cut()", "a.py:3: RuntimeError: cut error: there is no selection"),
        ("x = (", "a.py:1: SyntaxError"),
        ("print 'hello'", "written for Python 2"),
        ("for i in xrange(3): pass", "written for Python 2"),
        ("import glife", "--path"),
        ("import sys; sys.exit(5)", "SystemExit: 5"),
        ("import os; os.abort()", "process has died"),
    ],
)
def test_an_error_names_its_place_and_its_cause(program, script, message):
    Path("a.py").write_text(script)
    result = run(program, "script", "a.py")
    assert result.returncode == 1
    assert message in result.stderr


def test_a_python_without_the_package_is_told_how_to_get_it(program, monkeypatch):
    venv.create("bare")
    monkeypatch.setenv("LIFESCOPE_PYTHON", "bare/bin/python")
    Path("a.py").write_text("")
    result = run(program, "script", "a.py")
    assert result.returncode == 1
    assert "pip install" in result.stderr


@pytest.mark.parametrize("loop", ["while True: pass", "g.run(10**15)"])
def test_ctrl_c_lets_a_script_tidy_up(program, interrupt, loop):
    Path("a.py").write_text(
        "import golly as g\ng.setrule('B3/S23:T50,50')\ng.putcells(g.parse('bo$2bo$3o!'))\n"
        f"try:\n    print(flush=True)\n    {loop}\nfinally:\n    g.show(g.getpop())"
    )
    assert interrupt(program, "script", "a.py", "--output", "a.rle") == (130, "5\n")
    assert len(g.load("a.rle")) == 10
    assert interrupt(sys.executable, "a.py")[1] == "5\n"
