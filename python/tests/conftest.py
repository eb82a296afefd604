"""The tests use the installed package, and the program that LIFESCOPE names."""

import os
import signal
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LIFESCOPE_HOME", str(tmp_path))
    monkeypatch.setenv("LIFESCOPE_PYTHON", sys.executable)


@pytest.fixture
def program():
    return os.environ["LIFESCOPE"]


@pytest.fixture
def interrupt():
    """Runs a command, presses Ctrl+C after its first line, and returns its status and the rest."""

    def run(*command):
        with subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
            # A shell's background job, as this test may be, inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            try:
                process.stdout.readline()
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(0.3)
                os.killpg(process.pid, signal.SIGINT)
                return process.wait(60), process.stdout.read()
            finally:
                process.kill()

    return run
