"""The `tally` command from file to file, on pictures of 24 and 240 megapixels."""

import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from findings import Bench, Finding, Skipped

SIZES = {"24": (6000, 4000), "240": (19200, 12500)}
CALLS = {
    "texture": ["{picture}", "{out}"],
    "cooccurrence": ["{picture}"],
    "lines": ["{picture}"],
    "straighten": ["{picture}", "{out}"],
    "splat": ["{picture}", "{out}"],
    "lens-blur": ["--depth={depth}", "{picture}", "{out}"],
    "warp": ["--depth={depth}", "{picture}", "{out}"],
}


def write_inputs(folder: Path, width: int, height: int) -> None:
    """Copies of one photograph, so that both sizes have the same work in each pixel."""
    try:
        import numpy as np
        import skimage.data
        from osgeo import gdal
    except ImportError as error:
        raise Skipped(str(error)) from error
    photo = np.moveaxis(skimage.data.rocket()[:400, :600], 2, 0)
    slope = (np.indices((1, 400, 600))[1] * 0.63).astype(np.uint8)
    for name, patch in [("picture", photo), ("depth", slope)]:
        file = gdal.GetDriverByName("GTiff").Create(
            str(folder / f"{name}.tif"), width, height, len(patch), options=["TILED=YES"]
        )
        strip = np.tile(patch, (1, 1, width // 600))
        for top in range(0, height, 400):
            file.WriteArray(strip[:, : height - top], 0, top)
            file.FlushCache()


def measure(command: list[str]) -> tuple[float, int]:
    """Seconds, and megabytes at the peak. A fork's peak would begin at this process's own."""
    os.sync()
    start = time.perf_counter()
    done = subprocess.run(
        ["/usr/bin/time", "--format=%M", *command], capture_output=True, text=True, check=True
    )
    return time.perf_counter() - start, int(done.stderr.split()[-1]) // 1024


def files(bench: Bench) -> Iterator[Finding]:
    tally = bench.program.parents[2] / "tally"
    if not tally.exists() or not Path("/usr/bin/time").exists():
        raise Skipped("It needs the tally program and GNU time")
    for size, (width, height) in SIZES.items():
        (bench.folder / size).mkdir()
        write_inputs(bench.folder / size, width, height)
    for name in bench.chosen(*CALLS):
        seconds, peaks = {}, {}
        for size in SIZES:
            paths = {key: bench.folder / size / f"{key}.tif" for key in ["picture", "depth", "out"]}
            call = [str(tally), name, *(word.format(**paths) for word in CALLS[name])]
            seconds[size], peaks[size] = measure(call)
            paths["out"].unlink(missing_ok=True)
        target = 10 / 11 if name == "texture" else None
        yield Finding(
            "scale",
            f"{name}, 240 MP",
            seconds["240"],
            "s",
            "24 MP, times 10",
            10 * seconds["24"],
            target,
            {"peak_megabytes": peaks},
        )
