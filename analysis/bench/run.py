"""Runs the named benchmarks of this folder, or all of them."""

import importlib
import sys
from pathlib import Path


def main() -> None:
    known = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if path.stem not in ("run", "common"))
    chosen = sys.argv[1:] or known
    for name in chosen:
        if name not in known:
            sys.exit(f"there is no benchmark {name}; choose from {', '.join(known)}")
    for name in chosen:
        importlib.import_module(name).main()


if __name__ == "__main__":
    main()
