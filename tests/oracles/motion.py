"""Where a warp puts pixels, in the two cases that have one plain answer."""

import numpy as np
from scipy import ndimage


def slid(light, dx, dy):
    """A whole picture moved right and down; NaN where a pixel is not fully covered."""
    return ndimage.shift(np.float64(light), (dy, dx), order=1, cval=np.nan)


def painted_from_the_back(light, nearness, dx, dy):
    """Each pixel moved by whole pixels, the nearest last; NaN where none lands."""
    height, width = light.shape
    result = np.full(light.shape, np.nan)
    for y, x in sorted(np.ndindex(light.shape), key=nearness.__getitem__):
        to_y, to_x = y + round(dy[y, x]), x + round(dx[y, x])
        if 0 <= to_y < height and 0 <= to_x < width:
            result[to_y, to_x] = light[y, x]
    return result
