"""Builds the wheel for pip (PEP 517): the package, with the library and the command installed inside it.

GOSSIPGRID_BUILD may name a finished CMake build to take them from.
"""

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Any, Optional

ROOT = Path(__file__).resolve().parents[1]
VERSION = re.findall(r"project\(gossipgrid VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
# The package reaches the library through ctypes, so one wheel serves every Python on its platform.
TAG = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())
INFO = f"gossipgrid-{VERSION}.dist-info"
METADATA = f"""\
Metadata-Version: 2.1
Name: gossipgrid
Version: {VERSION}
Summary: Simulator for decentralised learning over real networks
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
Requires-Dist: pandas>=1.3
Provides-Extra: plot
Requires-Dist: matplotlib>=3.5; extra == "plot"
"""
SOURCES = ("CMakeLists.txt", "README.md", "packages.txt", "pyproject.toml", "cmake", "deployments", "docs", "examples",
           "include", "packaging", "platforms", "python", "scenarios", "src")


def _missing_packages() -> list[str]:
    """Those that packages.txt lists for the build and that this Debian system lacks."""
    wanted = " ".join(re.findall(r"^build:(.*)", (ROOT / "packages.txt").read_text(), re.MULTILINE)).split()
    if not shutil.which("dpkg-query"):
        return wanted
    listing = subprocess.run(["dpkg-query", "-W", "-f=${Package} ${db:Status-Status}\n", *wanted], text=True,
                             capture_output=True).stdout.splitlines()
    return [package for package in wanted if f"{package} installed" not in listing]


def _cmake(*arguments: object) -> None:
    try:
        subprocess.run(["cmake", *map(str, arguments)], check=True)
    except (OSError, subprocess.CalledProcessError) as cause:
        missing = " ".join(_missing_packages())
        sys.exit(f"gossipgrid cannot be built: {cause}" + (
            f"\nIt needs these system packages, or their equivalents: sudo apt install {missing}" if missing else ""))


def _install(scratch: Path) -> Path:
    """Installs the library and the command under a prefix, and returns that."""
    build = os.environ.get("GOSSIPGRID_BUILD")
    if not build:
        build = str(scratch / "build")
        _cmake("-S", ROOT, "-B", build, "-DGG_TESTS=OFF", "-DCMAKE_INSTALL_LIBDIR=lib",
               *(["-GNinja"] if shutil.which("ninja") else []))
        _cmake("--build", build, "--parallel", len(os.sched_getaffinity(0)))
    _cmake("--install", build, "--prefix", scratch / "prefix", "--strip")
    return scratch / "prefix"


def _files_of(prefix: Path) -> dict[str, Path]:
    """A wheel cannot hold links, so the library has only the name that programs load it by."""
    package = ROOT / "python" / "gossipgrid"
    native = [prefix / "bin/gossipgrid", prefix / "lib/libgossipgrid.so.1", *prefix.glob("lib/gossipgrid-*/**/*"),
              *prefix.glob("share/gossipgrid/**/*"), *prefix.glob("include/**/*")]
    return {**{f"gossipgrid/{path.name}": path for path in package.iterdir() if path.is_file()},
            **{f"gossipgrid/_native/{path.relative_to(prefix)}": path for path in native if not path.is_dir()}}


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: Optional[str] = None) -> str:
    name, record = f"gossipgrid-{VERSION}-{TAG}.whl", []

    def add(wheel: zipfile.ZipFile, path: str, contents: bytes, executable: bool = False) -> None:
        entry = zipfile.ZipInfo(path)
        entry.external_attr = (0o100755 if executable else 0o100644) << 16
        wheel.writestr(entry, contents, zipfile.ZIP_DEFLATED)
        digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=").decode()
        record.append(f"{path},sha256={digest},{len(contents)}\n")

    with tempfile.TemporaryDirectory() as scratch:
        files = _files_of(_install(Path(scratch)))
        with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
            for path, source in sorted(files.items()):
                add(wheel, path, source.read_bytes(), bool(source.stat().st_mode & 0o100))
            add(wheel, f"{INFO}/METADATA", METADATA.encode())
            add(wheel, f"{INFO}/WHEEL", f"Wheel-Version: 1.0\nGenerator: gossipgrid\nRoot-Is-Purelib: false\n"
                                        f"Tag: {TAG}\n".encode())
            add(wheel, f"{INFO}/entry_points.txt", b"[console_scripts]\ngossipgrid = gossipgrid.__main__:main\n")
            add(wheel, f"{INFO}/RECORD", "".join([*record, f"{INFO}/RECORD,,\n"]).encode())
    return name


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Any = None) -> str:
    """Lets pip resolve the dependencies before anything is compiled."""
    Path(metadata_directory, INFO).mkdir()
    Path(metadata_directory, INFO, "METADATA").write_text(METADATA)
    return INFO


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    stem = f"gossipgrid-{VERSION}"
    with tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive, \
            tempfile.NamedTemporaryFile("w") as metadata:
        for source in SOURCES:
            archive.add(ROOT / source, f"{stem}/{source}", filter=lambda one: None if "__py" in one.name else one)
        print(METADATA, end="", file=metadata, flush=True)
        archive.add(metadata.name, f"{stem}/PKG-INFO")
    return f"{stem}.tar.gz"
