"""Runs `splat`, `lens-blur` and `warp` on arrays."""

import numpy as np
from programs import flags, read_bands, run, write_tiff


def paint(name, pixels, **options):
    """Options that are arrays become files, of floats unless they hold bytes."""
    for option, value in options.items():
        if isinstance(value, np.ndarray):
            stored = value if value.dtype == np.uint8 else np.float32(value)
            options[option] = write_tiff(f"{option}.tif", stored)
    bands = np.atleast_3d(pixels).shape[2]
    layout = ["PHOTOMETRIC=RGB"] * (bands > 2) + ["ALPHA=YES"] * (bands % 2 == 0)
    run(name, *flags(options), write_tiff("in.tif", pixels, *layout), "out.tif")
    return np.dstack(list(read_bands("out.tif").values())).squeeze()


def blur(pixels, radii, **options):
    """By each pixel's signed radius."""
    lens = {"depth": radii, "depth_range": "-16,16", "focus": 0.5, "radius": 32}
    return paint("lens-blur", np.float32(pixels), **lens, **options)


def lone_pixel(side=61):
    pixels = np.zeros((side, side), np.float32)
    pixels[side // 2, side // 2] = 50
    return pixels


def psnr(a, b):
    return -10 * np.log10(np.mean((a - b) ** 2))
