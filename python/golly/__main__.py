"""Runs a script as Golly does: in the script's own folder, and with `glife` on the path."""

import argparse
import os
import runpy
import signal
import sys
import traceback
from pathlib import Path

from lifescope import _native

PYTHON_2_SYNTAX = ("Missing parentheses in call", "exception types must be parenthesized")
PYTHON_2_NAMES = ("basestring", "cmp", "execfile", "long", "raw_input", "unicode", "xrange")
PYTHON_2_MODULES = ("ConfigParser", "StringIO", "Tkinter", "cPickle", "cStringIO", "urllib2")


def is_from_python_2(error: BaseException) -> bool:
    if isinstance(error, SyntaxError):
        is_print = (error.text or "").lstrip().startswith("print ")
        return is_print or any(words in error.msg for words in PYTHON_2_SYNTAX)
    if isinstance(error, NameError):
        return any(f"'{name}'" in str(error) for name in PYTHON_2_NAMES)
    return isinstance(error, ModuleNotFoundError) and error.name in PYTHON_2_MODULES


def advice_for(error: BaseException) -> str:
    if is_from_python_2(error):
        return ". This is written for Python 2, and lifescope runs only Python 3"
    if isinstance(error, ModuleNotFoundError) and error.name == "glife":
        return (
            ". It comes with Golly: install Golly 4 or later, put that folder beside the script,"
            " or name Golly's Scripts folder with --path"
        )
    return ""


def describe(error: BaseException, script: Path) -> str:
    """One line that starts with the file and the line at fault."""
    place = str(script)
    for frame in traceback.extract_tb(error.__traceback__):
        if frame.filename == str(script):
            place = f"{script}:{frame.lineno}"
    reason = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        place = f"{error.filename}:{error.lineno}"
        reason = error.msg
    return f"{place}: {type(error).__name__}: {reason}{advice_for(error)}"


def print_traceback(error: BaseException, script: Path) -> None:
    """Prints the calls from the script on, if the error lies deeper than the script's own line."""
    calls = error.__traceback__
    while calls and calls.tb_frame.f_code.co_filename != str(script):
        calls = calls.tb_next
    if calls and calls.tb_next:
        traceback.print_exception(error.with_traceback(calls))


def run(script: Path, module_folders: list[Path]) -> str | None:
    """Runs the script, and returns its error if it has one."""
    os.chdir(script.parent)
    sys.argv = [str(script)]
    sys.path[:0] = [str(script.parent)]
    installed = _native.module_folders([])
    sys.path = [folder for folder in sys.path if folder not in installed]
    sys.path += _native.module_folders(module_folders)
    try:
        runpy.run_path(str(script), run_name="__main__")
    except KeyboardInterrupt:
        pass
    except SystemExit as error:
        if error.code not in (None, 0):
            return describe(error, script)
    except BaseException as error:
        print_traceback(error, script)
        return describe(error, script)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m golly", description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("--path", type=Path, action="append", default=[], metavar="DIR")
    parser.add_argument("--connect", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    script = arguments.script.absolute()
    if not arguments.connect:
        sys.exit(run(script, [folder.absolute() for folder in arguments.path]))

    # Ctrl+C reaches this process too, but only the host's word stops the script.
    signal.signal(signal.SIGINT, lambda *_: _native.raise_if_stopped())
    error = run(script, _native.connect(arguments.connect))
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.stdout.flush()
    _native.finish(error)


if __name__ == "__main__":
    main()
