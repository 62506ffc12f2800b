#!/usr/bin/env python3
"""Prints the table of lens-blur's quality that docs/reference/splat.md holds.

A scene is a stack of painted cards, known even where they hide each other. From the point u of the
lens, a card's point p is seen at p + radius(p)·u. The mean of many such views is the true picture,
and no blur kernel has a part in it. Tally gets the view from the middle, and its radii.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from numpy.typing import NDArray
from scipy import ndimage

Array = NDArray[Any]

SIDE = 288
LARGEST_RADIUS = 16  # and the border that scores leave out, where the lens sees beyond the frame
SURROUND = LARGEST_RADIUS + 2  # of the cards, around the frame
CARD = SIDE + 2 * SURROUND
DOWN, ACROSS = (np.indices((CARD, CARD)) - (CARD - 1) / 2) / SIDE  # the frame reaches to ±0.5


@dataclass
class Card:
    planes: Array  # premultiplied red, green and blue, and alpha
    radius: float  # at the middle; positive in front of the focus
    slope: float = 0  # of the radius, for each row down


@dataclass
class Scene:
    cards: list[Card]  # from the back
    blades: int = 0


def painted(random: np.random.Generator, tint: tuple[float, ...], stripe: int) -> Array:
    """Mottled at three scales, with stripes for hard edges."""
    mottle = np.zeros((3, CARD, CARD))
    for sigma in (1, 4, 16):
        layer = ndimage.gaussian_filter(random.normal(size=mottle.shape), (0, sigma, sigma))
        mottle += layer / layer.std()
    rows, columns = np.indices((CARD, CARD))
    shade = np.where((2 * rows + columns) // (2 * stripe) % 2, 1, 0.6)
    return np.asarray(np.minimum(1, np.reshape(tint, (3, 1, 1)) * shade * 1.25**mottle))


def cut(colours: Array, outline: Array | bool = True) -> Array:
    planes = np.concatenate([colours, np.ones((1, CARD, CARD))]) * outline
    return np.asarray(planes, np.float32)


def scenes(seed: int, lamps: int) -> dict[str, Scene]:
    random = np.random.default_rng(seed)
    dusk = painted(random, (0.12, 0.17, 0.33), 21)
    for row, column in random.integers(0, CARD - 3, (lamps, 2)):
        dusk[:, row : row + 3, column : column + 3] = random.uniform(8, 24, (3, 1, 1))
    head = np.hypot(ACROSS - 0.04, DOWN + 0.14) < 0.14
    body = np.hypot((ACROSS - 0.04) / 0.27, (DOWN - 0.17) / 0.19) < 1
    leaf = np.hypot((ACROSS + 0.26) / 0.14, (DOWN - 0.2) / 0.2) < 1
    post, twig = abs(ACROSS - 0.22 - DOWN / 6) < 0.035, abs(DOWN + 0.22 + ACROSS / 9) < 0.008
    figure = cut(painted(random, (0.66, 0.33, 0.15), 10), head | body)
    hedge = cut(painted(random, (0.07, 0.24, 0.06), 16), leaf | post | twig)
    wall = cut(painted(random, (0.4, 0.44, 0.5), 14))
    layers = [Card(cut(dusk), -14), Card(figure, 0), Card(hedge, 10)]
    return {
        "A sharp subject on a blurred ground": Scene([Card(cut(dusk), -12), Card(figure, 0)]),
        "A blurred foreground": Scene([Card(wall, 0), Card(hedge, 12)]),
        "Three layers": Scene(layers),
        "Three layers, five blades": Scene(layers, blades=5),
        "A slanted plane": Scene([Card(cut(dusk), 0, 28 / SIDE)]),
    }


def lens_points(count: int, blades: int) -> Iterator[tuple[float, float]]:
    """About that many, from an even sequence over a square. A corner points to the right."""
    plastic = 1.324717957244746
    sides = blades or 256
    normals = (2 * np.arange(sides) + 1) * np.pi / sides
    area = sides / 2 * np.sin(2 * np.pi / sides)
    for index in range(round(count * 4 / area)):
        u, v = 2 * (index / plastic % 1) - 1, 2 * (index / plastic**2 % 1) - 1
        if (u * np.cos(normals) + v * np.sin(normals)).max() <= np.cos(np.pi / sides):
            yield u, v


def seen_from(card: Card, u: float, v: float) -> Array:
    """The frame's part of a card, interpolated down its columns and then along its rows."""
    middle = (CARD - 1) / 2
    offsets = (np.arange(SIDE) + SURROUND - middle - card.radius * v) / (1 + card.slope * v)
    lefts = SURROUND - (card.radius + card.slope * offsets) * u
    rows, down = np.divmod(middle + offsets, 1)
    columns, right = np.divmod(lefts, 1)
    runs = np.lib.stride_tricks.sliding_window_view(card.planes, SIDE + 1, axis=2)
    above, below = (runs[:, rows.astype(int) + i, columns.astype(int)] for i in (0, 1))
    line = above + (below - above) * down.astype(np.float32)[:, None]
    return np.asarray(line[..., :-1] + np.diff(line) * right.astype(np.float32)[:, None])


def view(scene: Scene, u: float, v: float) -> Array:
    light = seen_from(scene.cards[0], u, v)[:3]
    for card in scene.cards[1:]:
        seen = seen_from(card, u, v)
        light = seen[:3] + light * (1 - seen[3])
    return light


def visible_radii(scene: Scene) -> Array:
    radii = np.zeros((CARD, CARD))
    for card in scene.cards:
        radii = np.where(card.planes[3] > 0, card.radius + card.slope * SIDE * DOWN, radii)
    return radii[SURROUND:-SURROUND, SURROUND:-SURROUND].astype(np.float32)


def blurred_by_tally(tally: str, picture: Array, radii: Array, blades: int) -> Array:
    lens = [f"--radius={2 * LARGEST_RADIUS}", "--focus=0.5", f"--blades={blades}"]
    depth = ["--depth=radii.tif", f"--depth-range={-LARGEST_RADIUS},{LARGEST_RADIUS}"]
    with tempfile.TemporaryDirectory() as folder:
        tifffile.imwrite(Path(folder, "in.tif"), picture, photometric="rgb")
        tifffile.imwrite(Path(folder, "radii.tif"), radii)
        command = [tally, "lens-blur", *lens, *depth, "in.tif", "out.tif"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return np.asarray(tifffile.imread(Path(folder, "out.tif")))


def srgb(light: Array) -> Array:
    light = np.clip(light, 0, 1)
    return np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def scores(result: Array, truth: Array, radii: Array) -> list[float]:
    """PSNR overall, and within the largest radius of a step in depth if there is one."""
    inner = (slice(LARGEST_RADIUS, -LARGEST_RADIUS),) * 2
    errors = ((srgb(result) - srgb(truth)) ** 2)[inner]
    parts = [errors]
    smooth = ndimage.morphological_gradient(radii, size=3) < 1
    if not smooth.all():
        parts.append(errors[ndimage.distance_transform_edt(smooth)[inner] <= abs(radii).max()])
    return [float(-10 * np.log10(part.mean())) for part in parts]


def measure(tally: str, scene: Scene, views: int) -> list[float]:
    points = list(lens_points(views, scene.blades))
    total = np.zeros((3, SIDE, SIDE))
    for u, v in points:
        total += view(scene, u, v)
    radii = visible_radii(scene)
    result = blurred_by_tally(tally, np.dstack(list(view(scene, 0, 0))), radii, scene.blades)
    return scores(result, np.dstack(list(total / len(points))), radii)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tally", type=Path, help="the program to measure")
    parser.add_argument("--views", type=int, default=1024, help="across the lens")
    parser.add_argument("--seeds", type=int, default=5, help="of the scenes without lights")
    arguments = parser.parse_args()
    tally = str(arguments.tally.resolve())
    unlit = [scenes(seed, lamps=0) for seed in range(1, arguments.seeds + 1)]
    print(f"| Scene | With bright lights | Without; the worst of {len(unlit)} |\n|---|---|---|")
    for title, scene in scenes(1, lamps=36).items():
        worst = np.min([measure(tally, each[title], arguments.views) for each in unlit], axis=0)
        columns = [measure(tally, scene, arguments.views), worst]
        cells = [" / ".join(f"{score:.1f}" for score in column) for column in columns]
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
