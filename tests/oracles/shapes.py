"""Apertures and stamps from their geometry, as squares of 2·reach + 1 weights.

A point is a complex number with y up, so that a positive angle turns counter-clockwise.
"""

import numpy as np

SAMPLES = 16  # along each side of a pixel


def plane(reach, samples=1):
    along = (np.arange((2 * reach + 1) * samples) + 0.5) / samples - reach - 0.5
    return along - 1j * along[:, None]


def aperture(reach, radius, blades=0, rotation=0, curvature=0):
    """The share of each pixel inside it. A negative radius turns it half round.

    A blade is an arc through two corners, and its own radius is radius / curvature.
    """
    points = plane(reach, SAMPLES) / (radius * np.exp(1j * np.radians(rotation)))
    inside = np.abs(points) <= 1
    for blade in range(blades):
        half = np.pi / blades
        facing = points * np.exp(-1j * (2 * blade + 1) * half)
        if curvature == 0:
            inside &= facing.real <= np.cos(half)
        else:
            centre = np.cos(half) - np.sqrt(curvature**-2 - np.sin(half) ** 2)
            inside &= np.abs(facing - centre) <= 1 / curvature
    side = 2 * reach + 1
    return inside.reshape(side, SAMPLES, side, SAMPLES).mean((1, 3))


def gaussian(reach, sigma):
    return np.exp(-(np.abs(plane(reach)) ** 2) / (2 * sigma**2))


def dot(reach, place):
    """A unit of light, shared bilinearly among the pixels around a place."""
    away = plane(reach) - place
    return np.clip(1 - np.abs(away.real), 0, 1) * np.clip(1 - np.abs(away.imag), 0, 1)


def rays(reach, radius, count, rotation, fading):
    """A fading ray's light falls with the square of the way that is left to its tip."""
    tips = radius * np.exp(1j * np.radians(rotation + 360 * np.arange(count) / count))
    return sum(
        dot(reach, along * tip) * ((1 - along) ** 2 if fading else 1)
        for tip in tips
        for along in (np.arange(200) + 0.5) / 200
    )
