"""Leptonica's search for a page's tilt, from its shared library."""

import ctypes
import ctypes.util
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# What its own pixDeskew uses.
THRESHOLD, LEAST_CONFIDENCE = 160, 3
SWEEP_REDUCTION, SEARCH_REDUCTION, SWEEP_STEP, FINEST_STEP = 4, 2, 1, 0.01
NO_MESSAGES = 6

library = ctypes.CDLL(ctypes.util.find_library("lept") or "libleptonica.so.6")
library.setMsgSeverity(NO_MESSAGES)


@contextmanager
def picture_from(function: str, *arguments: object) -> Iterator[ctypes.c_void_p]:
    make = getattr(library, function)
    make.restype = ctypes.c_void_p
    picture = ctypes.c_void_p(make(*arguments))
    if not picture:
        raise RuntimeError(f"Leptonica's {function} failed")
    try:
        yield picture
    finally:
        library.pixDestroy(ctypes.byref(picture))


def search(bilevel: ctypes.c_void_p, limit: float = 20) -> tuple[float, float]:
    """The counter-clockwise tilt, and the confidence."""
    angle, confidence = ctypes.c_float(), ctypes.c_float()
    library.pixFindSkewSweepAndSearch(
        bilevel,
        ctypes.byref(angle),
        ctypes.byref(confidence),
        SWEEP_REDUCTION,
        SEARCH_REDUCTION,
        *map(ctypes.c_float, (limit, SWEEP_STEP, FINEST_STEP)),
    )
    return angle.value, confidence.value


def search_file(path: Path) -> tuple[float, float]:
    """The threshold is adaptive, or dark paper would be all ink."""
    with (
        picture_from("pixRead", bytes(path)) as picture,
        picture_from("pixConvertTo1Adaptive", picture) as bilevel,
    ):
        return search(bilevel)
