"""What pip calls to build gimp-tally (PEP 517). It runs the project's own configure and make in a
scratch folder, and needs no Python package."""

import base64
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path
from typing import Any

TOP = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((TOP / "pyproject.toml").read_text("utf-8"))["project"]
VERSION = re.findall(r"AC_INIT\(\[\w+\], \[(.*?)\]", (TOP / "configure.ac").read_text("utf-8"))[0]
STEM = f"{PROJECT['name'].replace('-', '_')}-{VERSION}"

ONLY_THE_MODULE = [
    *(f"--without-{part}" for part in ("driver", "gdal", "openexr", "gimp2", "gimp3", "magick")),
    *("--with-python", "--disable-nls", "--disable-dependency-tracking", "PYTHON=no"),
]
BUILD_PRODUCTS = ("*.o", "*.a", "*.so", "*.fatbin", "config.h", "config.status", "__pycache__")

Settings = dict[str, Any] | None


def _metadata() -> bytes:
    fields = [
        ("Metadata-Version", "2.4"),
        ("Name", PROJECT["name"]),
        ("Version", VERSION),
        ("Summary", PROJECT["description"]),
        ("License-Expression", PROJECT["license"]),
        ("Requires-Python", PROJECT["requires-python"]),
        *(("Requires-Dist", dependency) for dependency in PROJECT["dependencies"]),
        *(("Classifier", classifier) for classifier in PROJECT["classifiers"]),
        ("Description-Content-Type", "text/markdown"),
    ]
    head = "".join(f"{name}: {value}\n" for name, value in fields)
    return f"{head}\n".encode() + Path(TOP, PROJECT["readme"]).read_bytes()


def _copy_source(folder: Path) -> None:
    """Building in a copy leaves the checkout as it was, even if it has been configured."""
    if not (TOP / ".git").exists():
        shutil.copytree(TOP, folder, ignore=shutil.ignore_patterns("build", *BUILD_PRODUCTS))
        return
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in os.fsdecode(subprocess.check_output(listing, cwd=TOP)).split("\0"):
        if (TOP / name).is_file() and not any(map(Path(name).match, BUILD_PRODUCTS)):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(TOP / name, folder / name)


def _words(settings: Settings, name: str) -> list[str]:
    value = (settings or {}).get(name, [])
    return shlex.split(value if isinstance(value, str) else " ".join(value))


def _compile(source: Path, settings: Settings) -> Path:
    """Returns the extension, which holds the whole library."""
    # A make that runs pip would pass on its own variables and jobs.
    environment = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"}
    headers = f"PYTHON_CFLAGS=-isystem {shlex.quote(sysconfig.get_path('include'))}"
    extension = "python/whole/_native.abi3.so"
    for command in [
        ["autoreconf", "--install"],
        ["./configure", *ONLY_THE_MODULE, headers, *_words(settings, "configure")],
        ["make", f"-j{os.cpu_count() or 1}", extension, *_words(settings, "make")],
    ]:
        if not shutil.which(source / command[0]) and not shutil.which(command[0]):
            raise SystemExit(f"Building gimp-tally needs {command[0]}, which was not found")
        if subprocess.run(command, cwd=source, env=environment).returncode:
            raise SystemExit(f"{command[0]} failed; its messages are above")
    return source / extension


def _record(files: dict[str, bytes], own_name: str) -> bytes:
    lines = []
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        lines.append(f"{name},sha256={digest.decode()},{len(content)}\n")
    return "".join([*lines, f"{own_name},,\n"]).encode()


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    """The settings `configure` and `make` are further arguments, `platform` is the wheel's tag, and
    `licences` are those of libraries linked statically, as NAME=FILE."""
    package = sorted(path for path in (TOP / "python/tally").iterdir() if path.is_file())
    files = {f"tally/{path.name}": path.read_bytes() for path in package}
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "source"
        _copy_source(source)
        extension = _compile(source, config_settings)
        files[f"tally/{extension.name}"] = extension.read_bytes()

    platforms = _words(config_settings, "platform") or [sysconfig.get_platform()]
    tag = f"cp311-abi3-{re.sub('[-.]', '_', platforms[0])}"
    info = f"{STEM}.dist-info"
    for licence in [f"COPYING={TOP / 'COPYING'}", *_words(config_settings, "licences")]:
        name, path = licence.split("=", 1)
        files[f"{info}/licenses/{name}"] = Path(path).read_bytes()
    files[f"{info}/METADATA"] = _metadata()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: gimp-tally\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    )
    files[f"{info}/RECORD"] = _record(files, f"{info}/RECORD")

    wheel = Path(wheel_directory) / f"{STEM}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    sdist = Path(sdist_directory) / f"{STEM}.tar.gz"
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / STEM
        _copy_source(source)
        (source / "PKG-INFO").write_bytes(_metadata())
        with tarfile.open(sdist, "w:gz", format=tarfile.PAX_FORMAT) as archive:
            archive.add(source, STEM)
    return sdist.name
