"""The `tally` command from file to file, on pictures of 24 and 240 megapixels."""

import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from findings import Finding
from runner import Bench, Skipped, module

SIZES = {"24 MP": (6000, 4000), "240 MP": (19200, 12500)}
TILE = 256
CALLS = {
    "texture": ["{picture}", "{out}"],
    "cooccurrence": ["{picture}"],
    "lines": ["{picture}"],
    "straighten": ["{picture}", "{out}"],
    "splat": ["{picture}", "{out}"],
    "lens-blur": ["--depth={depth}", "{picture}", "{out}"],
    "warp": ["--depth={depth}", "{picture}", "{out}"],
}


def write_inputs(bench: Bench, width: int, height: int) -> None:
    """Copies of one square, so that both sizes have the same work in each pixel."""
    inputs = bench.inputs_of("warp", f"--side={8 * TILE}")
    for name, square in [("picture", inputs.image), ("depth", inputs.maps["depth"])]:
        tiles = (
            square[y % len(square) :, x % len(square) :][:TILE, :TILE]
            for y in range(0, height, TILE)
            for x in range(0, width, TILE)
        )
        shape = height, width, *square.shape[2:]
        module("tifffile").imwrite(
            bench.folder / f"{name}.tif", tiles, shape=shape, dtype=square.dtype, tile=(TILE, TILE)
        )


def measure(command: list[str]) -> tuple[float, int]:
    """Seconds, and megabytes at the peak. A fork's peak would begin at this process's own."""
    os.sync()
    start = time.perf_counter()
    done = subprocess.run(
        ["/usr/bin/time", "--format=%M", *command], capture_output=True, text=True, check=True
    )
    return time.perf_counter() - start, int(done.stderr.split()[-1]) // 1024


def files(bench: Bench) -> Iterator[Finding]:
    if not Path("/usr/bin/time").exists():
        raise Skipped("It needs GNU time")
    paths = {key: bench.folder / f"{key}.tif" for key in ["picture", "depth", "out"]}
    for size, (width, height) in SIZES.items():
        width, height = bench.side or width, bench.side or height
        write_inputs(bench, width, height)
        picture = f"a square of {bench.photograph('photo').name}, tiled to {width}×{height}"
        for name in bench.chosen(*CALLS):
            words = [word.format(**paths) for word in CALLS[name]]
            seconds, peak = measure([str(bench.command()), name, *words])
            paths["out"].unlink(missing_ok=True)
            details = {"peak_mb": peak}
            yield Finding("scale", name, seconds, "s", case=size, input=picture, details=details)
