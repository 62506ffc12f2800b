"""Measuring a decoded page's tilt on one thread, beside Leptonica over the same ±20°."""

import ctypes.util
import statistics
import tempfile
from collections.abc import Callable, Iterator

import numpy as np
import tally
from findings import Finding
from on_cpu import cpu_seconds
from PIL import Image
from runner import Bench, Skipped, module

ROUNDS, TURN = 7, 2.4


def milliseconds(work: Callable[[], object]) -> float:
    return 1000 * statistics.median(cpu_seconds(work) for _ in range(ROUNDS))


def time_tally(page: Image.Image) -> float:
    """A canvas that grows is measured for in planning, and no picture is made."""
    pixels = np.asarray(page.convert("L"))
    return milliseconds(
        lambda: tally.Plan("straighten", pixels, canvas="grow", device="cpu", threads=1)
    )


def time_leptonica(page: Image.Image) -> float:
    """Grey has to be thresholded first."""
    leptonica = module("leptonica")

    def search_grey() -> None:
        with leptonica.picture_from("pixConvertTo1", picture, leptonica.THRESHOLD) as bilevel:
            leptonica.search(bilevel)

    with tempfile.NamedTemporaryFile() as file:
        page.save(file.name, "PPM")
        with leptonica.picture_from("pixRead", file.name.encode()) as picture:
            if page.mode == "L":
                return milliseconds(search_grey)
            return milliseconds(lambda: leptonica.search(picture))


def beside_leptonica(bench: Bench) -> Iterator[Finding]:
    if not any(map(ctypes.util.find_library, ["lept", "leptonica"])):
        raise Skipped("Leptonica is not installed")
    scan = bench.photograph("page")
    grey = Image.open(scan.ppm).convert("L").rotate(TURN, Image.Resampling.BILINEAR, fillcolor=255)
    for kind, page in [("Grey", grey), ("One bit", grey.convert("1", dither=Image.Dither.NONE))]:
        own, other = time_tally(page), time_leptonica(page)
        yield Finding("pages", kind, own, "ms", "Leptonica", other, input=scan.at_size(*page.size))
