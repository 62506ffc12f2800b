"""Draws flat surfaces as a scanner or a camera sees them, so that a test knows the right answer.

A view is the 3×3 matrix from a surface's u (right) and v (down) to the picture's pixel centres.
Sizes are (width, height), boxes (left, top, right, bottom), and tilts counter-clockwise degrees.
Shapes come as cover, from 0 to 1 at each pixel, for the caller to mix into greys.
"""

import numpy as np

FULL_FRAME_DIAGONAL = np.hypot(36, 24)


def axes_turned(first, second, degrees):
    """The 3×3 rotation that takes the second axis towards the first."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.eye(3)
    matrix[np.ix_([first, second], [first, second])] = [[cosine, sine], [-sine, cosine]]
    return matrix


def scanner(size, tilt=0, shift=(0, 0)):
    """A view in which a unit is a pixel, and the origin lies `shift` from the picture's centre."""
    view = axes_turned(0, 1, tilt)
    view[:2, 2] = (np.array(size) - 1) / 2 + shift
    return view


def focal_pixels(size, millimetres):
    return millimetres * np.hypot(*size) / FULL_FRAME_DIAGONAL


def camera(size, millimetres, roll=0, pitch=0, yaw=0, origin=None):
    """A pinhole's view. It faces the surface, swings right by `yaw`, looks up by `pitch`, and rolls
    so that the picture is tilted by `roll`.

    The surface's origin lies (right, down, ahead) of the camera before it moves. By default it ends
    at the picture's centre, where a unit is then about a pixel.
    """
    focal = focal_pixels(size, millimetres)
    attitude = axes_turned(1, 2, pitch) @ axes_turned(2, 0, yaw)
    placed = np.eye(3)
    placed[:, 2] = focal * attitude[2] if origin is None else origin
    return scanner(size, roll) @ np.diag([focal, focal, 1]) @ attitude @ placed


def moved(matrix, points):
    """Points, in an array whose last axis is x and y, after a view or a report's `transform`."""
    matrix = np.reshape(matrix, (3, 3))
    x, y, divisor = np.moveaxis(np.inner(points, matrix[:, :2]) + matrix[:, 2], -1, 0)
    return np.stack([x / divisor, y / divisor], axis=-1)


def corners(box):
    """Clockwise from the top left."""
    return np.float64(box)[[[0, 1], [2, 1], [2, 3], [0, 3]]]


def coordinates(size, view):
    """The u and the v that each pixel shows."""
    x, y = np.arange(size[0], dtype=np.float32), np.arange(size[1], dtype=np.float32)[:, None]
    u, v, divisor = (a * x + (b * y + c) for a, b, c in np.float32(np.linalg.inv(view)))
    return u / divisor, v / divisor


def band(coordinate, low, high, period=None):
    """Between two values of a coordinate, with edges a pixel wide; again after every `period`."""
    pixel = np.hypot(*np.gradient(coordinate))
    width = high - low

    def covered_up_to(place):
        if period is None:
            return np.clip(place, 0, width)
        repeats = np.floor(place / period)
        return repeats * width + np.minimum(place - repeats * period, width)

    place = coordinate - low
    return (covered_up_to(place + pixel / 2) - covered_up_to(place - pixel / 2)) / pixel


def rectangle(u, v, box):
    left, top, right, bottom = box
    return band(u, left, right) * band(v, top, bottom)


def text(u, v, random, box, leading=24):
    """Rows of words, `leading` apart, in letters like l, o, b and p. A unit should be about a pixel."""
    left, top, right, bottom = box
    advance, radius, half_stroke = 0.45 * leading, 0.15 * leading, max(0.7, leading / 30)
    rows, letters = int((bottom - top) / leading), int((right - left) / advance)
    inside = (u >= left) & (u < left + (letters - 1) * advance)
    inside &= (v >= top) & (v < top + rows * leading)
    row, y = np.divmod(v[inside] - top, leading)
    row = row.astype(int)
    # Each row starts elsewhere, so that letters make no columns.
    column, x = np.divmod(u[inside] - left + random.uniform(0, advance, rows + 1)[row], advance)
    kinds = random.choice(list(" lobp"), (rows + 1, letters + 1), p=[0.17, 0.1, 0.5, 0.15, 0.08])
    kind = kinds[row, column.astype(int)]
    x, y = x - advance / 2, y - leading / 2

    to_bowl = np.where((kind == " ") | (kind == "l"), np.inf, np.abs(np.hypot(x, y / 1.2) - radius))
    beyond_stem = np.abs(y - np.where(kind == "p", radius, -radius) / 2) - 1.7 * radius
    to_stem = np.hypot(x + radius * (kind != "l"), np.maximum(beyond_stem, 0))
    to_stem[(kind == " ") | (kind == "o")] = np.inf
    cover = np.zeros_like(u)
    cover[inside] = np.clip(half_stroke + 0.5 - np.minimum(to_bowl, to_stem), 0, 1)
    return cover


def mottle(u, v, random, size):
    """Smooth blotches about `size` across, from -1 to 1."""
    cells = 32
    values = np.float32(random.uniform(-1, 1, (cells, cells)))
    # Askew, or the blotches would line up with the surface's axes.
    (column, across), (row, down) = (
        np.divmod(place / size, 1) for place in (0.8 * u + 0.6 * v, 0.8 * v - 0.6 * u)
    )
    column, row = column.astype(int), row.astype(int)
    across, down = (share * share * (3 - 2 * share) for share in (across, down))
    return sum(
        values[(row + below) % cells, (column + beside) % cells] * row_share * column_share
        for below, row_share in enumerate((1 - down, down))
        for beside, column_share in enumerate((1 - across, across))
    )


def exposed(grey, random, noise=2):
    """As bytes, with a sensor's noise."""
    grain = noise * random.standard_normal(np.shape(grey), np.float32)
    return np.uint8(np.clip(grey + grain + 0.5, 0, 255))


def lean(start, end):
    """The tilt of the line through two points from whichever axis is nearer."""
    across, down = np.moveaxis(np.subtract(end, start), -1, 0)
    return (np.degrees(np.arctan2(-down, across)) + 45) % 90 - 45
