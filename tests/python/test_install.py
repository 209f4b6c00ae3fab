"""pip, offline. The wheel takes the library from the finished build, since compiling it again would take minutes."""

import os
import subprocess
import sys
from pathlib import Path

from conftest import BUILD, ROOT

ENVIRONMENT = {**{name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
               "GOSSIPGRID_BUILD": str(BUILD)}


def succeed(*arguments):
    done = subprocess.run(arguments, text=True, capture_output=True, env=ENVIRONMENT)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_installed_package_and_command_work_outside_the_checkout():
    succeed(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    succeed("venv/bin/python", "-m", "pip", "install", "--no-index", "--no-cache-dir", "--no-compile", ROOT)
    script = "import gossipgrid as gg; print(gg.__file__, len(gg.run(gg.example('course/4-loss'))))"
    file, runs = succeed("venv/bin/python", "-c", script).split()
    assert Path(file).is_relative_to(Path("venv").resolve()) and runs == "2"
    listing = succeed("venv/bin/gossipgrid", "list", "Tracking", "--plugin", ROOT / "examples/python/tracking.py")
    assert "step: 0.01" in listing


def test_a_failed_build_names_the_system_packages():
    script = "import build_backend; build_backend.build_wheel('.')"
    done = subprocess.run([sys.executable, "-B", "-c", script], text=True, capture_output=True,
                          env={"PYTHONPATH": str(ROOT / "python"), "PATH": "/nonexistent"})
    assert done.returncode == 1 and "apt install" in done.stderr and "libsimgrid-dev" in done.stderr
