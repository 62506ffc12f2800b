#!/usr/bin/env python3
"""The CPU time of measuring pages of 300 dpi on one thread, beside Leptonica's over the same ±20°.

Both get decoded pixels. Build with optimisation, and put the Python module on PYTHONPATH.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import leptonica
import numpy as np
import tally
from PIL import Image

ROUNDS, TURN = 7, 2.4


def milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1000 * statistics.median(times)


def time_tally(page: Image.Image) -> float:
    """A canvas that grows is measured for in planning, and no picture is made."""
    pixels = np.asarray(page.convert("L"))
    return milliseconds(
        lambda: tally.Plan("straighten", pixels, canvas="grow", device="cpu", threads=1)
    )


def time_leptonica(page: Image.Image) -> float:
    """Grey has to be thresholded first."""

    def search_grey() -> None:
        with leptonica.picture_from("pixConvertTo1", picture, leptonica.THRESHOLD) as bilevel:
            leptonica.search(bilevel)

    with tempfile.NamedTemporaryFile() as file:
        page.save(file.name, "PPM")
        with leptonica.picture_from("pixRead", file.name.encode()) as picture:
            if page.mode == "L":
                return milliseconds(search_grey)
            return milliseconds(lambda: leptonica.search(picture))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, nargs="+")
    print("| Page | Samples | Tally, ms | Leptonica, ms |\n|---|---|---|---|")
    for path in parser.parse_args().pages:
        grey = Image.open(path).convert("L").rotate(TURN, Image.Resampling.BILINEAR, fillcolor=255)
        for kind, page in [("grey", grey), ("1-bit", grey.convert("1", dither=Image.Dither.NONE))]:
            print(f"| {path.name} | {kind} | {time_tally(page):.1f} | {time_leptonica(page):.1f} |")


if __name__ == "__main__":
    main()
