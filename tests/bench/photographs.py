"""Gives each workload a real photograph in which its filter has something to do."""

import importlib
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# By a workload's name or else its filter. Any other gets "photo".
SUBJECTS = {
    "lines": "view",
    "lines:table-rules": "page",
    "straighten": "view",
    "straighten:scan": "page",
    "straighten:phone-scan": "sheet",
    "straighten:prints": "prints",
    "straighten:book": "book",
}
SHIPPED = {"view": "rocket", "page": "page"}
CAMERA_WIDTH, CAMERA_HEIGHT = 4032, 3024


@dataclass(frozen=True)
class Photograph:
    ppm: Path
    original: Path | None
    name: str
    width: int  # as it was taken
    height: int

    def at_size(self, width: int, height: int) -> str:
        """Says what was timed."""
        taken = f"{self.name}, {self.width}×{self.height}"
        if (width, height) == (self.width, self.height):
            return taken
        fitting = "mirrored" if width > self.width or height > self.height else "cropped"
        return f"{taken}, {fitting} to {width}×{height}"


def from_file(file: Path, ppm: Path) -> Photograph:
    image = importlib.import_module("PIL.Image").open(file)
    image = importlib.import_module("PIL.ImageOps").exif_transpose(image).convert("RGB")
    image.save(ppm)
    return Photograph(
        ppm, file, f"{file.name} (CRC {zlib.crc32(file.read_bytes()):08x})", *image.size
    )


def from_scikit_image(subject: str, ppm: Path) -> Photograph:
    """These are small, so they are mirrored to a camera's size."""
    name, numpy = SHIPPED.get(subject, "coffee"), importlib.import_module("numpy")
    pixels: Any = numpy.atleast_3d(getattr(importlib.import_module("skimage.data"), name)())
    height, width, bands = pixels.shape
    margins = (0, CAMERA_HEIGHT - height), (0, CAMERA_WIDTH - width), (0, 3 - bands)
    importlib.import_module("PIL.Image").fromarray(numpy.pad(pixels, margins, "symmetric")).save(
        ppm
    )
    return Photograph(ppm, None, f"scikit-image's {name}", width, height)


def prepare(subject: str, folder: Path | None, scratch: Path) -> Photograph:
    ppm = scratch / f"{subject}.ppm"
    if not folder:
        return from_scikit_image(subject, ppm)
    files = [*sorted(folder.glob(f"{subject}.*")), *sorted(folder.glob("photo.*"))]
    if not files:
        raise SystemExit(f"{folder} has no photo.jpg, nor any other photo.*")
    return from_file(files[0], ppm)
