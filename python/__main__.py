"""The helper process that the library starts for plug-ins that are Python scripts."""

import importlib.util
import os
import sys

SYSTEM_PYTHON = "/usr/bin/python3"
SOCKET = 3

if importlib.util.find_spec("numpy") is None:
    if "GOSSIPGRID_PYTHON" not in os.environ and os.path.exists(SYSTEM_PYTHON):
        # Debian's python3-numpy serves Debian's Python, which need not be the first on the PATH.
        os.execve(SYSTEM_PYTHON, [SYSTEM_PYTHON, *sys.argv], {**os.environ, "GOSSIPGRID_PYTHON": SYSTEM_PYTHON})
    sys.exit(f"a Python plug-in needs NumPy, which {sys.executable} lacks; install it (on Debian: apt install "
             "python3-numpy), or name another Python in GOSSIPGRID_PYTHON")

importlib.import_module("gossipgrid._helper").serve(SOCKET, [])
