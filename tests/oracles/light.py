"""Light, maps and convolution from their definitions, in float64."""

import numpy as np
from scipy import ndimage


def from_srgb(shares):
    return np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)


def to_srgb(light):
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * np.abs(light) ** (1 / 2.4) - 0.055)


def in_8_bits(operation, pixels, linear):
    """The unrounded samples that an operation on light, or on the stored values, gives."""
    shares = pixels / 255
    return 255 * (to_srgb(operation(from_srgb(shares))) if linear else operation(shares))


def stretched(values, shape):
    """Bilinearly, so that the outer edges meet."""
    zoom = np.divide(shape, values.shape)
    return ndimage.zoom(np.float64(values), zoom, order=1, mode="nearest", grid_mode=True)


def spread(light, kernel, outside="nearest"):
    """Each pixel's light over a kernel that is scaled to sum to 1."""
    return ndimage.convolve(np.float64(light), kernel / kernel.sum(), mode=outside)
