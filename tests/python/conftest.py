"""CTest puts the package of the build on PYTHONPATH, and names the build in GOSSIPGRID_BUILD."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GOSSIPGRID_BUILD", ROOT / "build"))
TINY = {"topology": {"agents": 4}, "stop": {"error": "none", "rounds": 5}}


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*arguments):
    return subprocess.run([BUILD / "gossipgrid", *arguments], text=True, capture_output=True)
