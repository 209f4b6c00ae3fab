"""The gossipgrid command, as pip installs it."""

import os
import sys

from ._library import find_beside


def main() -> None:
    """Becomes the command, and has it run plug-ins with this Python."""
    command = find_beside("../bin/gossipgrid", "gossipgrid")
    os.environ.setdefault("GOSSIPGRID_PYTHON", sys.executable)
    os.execv(command, ["gossipgrid", *sys.argv[1:]])


if __name__ == "__main__":
    main()
