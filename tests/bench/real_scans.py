#!/usr/bin/env python3
"""Levels the scans of real_scans.csv at five known turns, with and without a scanner's black strip.

Nobody knows a scan's own tilt. So a trial's error is how far its reading, less its turn, lies from
the median of the same program's readings at the other four turns, without the strip.
"""

import statistics
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain
from pathlib import Path

import real_pictures as real
from PIL import Image

Box = tuple[float, float, float, float]
Readings = list[float | None]

WITHIN, FAR = 0.1, 1
# For each turn: the strips' boxes, as shares of the picture.
STRIPS: list[list[Box]] = [
    [(0, 0, 0.02, 1), (0, 0.985, 1, 1)],
    [(0, 0, 1, 0.03)],
    [(0.96, 0, 1, 1), (0, 0.95, 1, 1)],
    [(0, 0, 1, 0.01), (0, 0.92, 1, 1)],
    [(0, 0, 0.03, 1), (0.97, 0, 1, 1), (0, 0, 1, 0.025), (0, 0.975, 1, 1)],
]


def prepare(scan: Path, folder: Path) -> list[Path]:
    """The plain trials, and then those with strips. A scan of black and white stays so."""

    @cache
    def original() -> Image.Image:
        return Image.open(scan).convert("L")

    def plain(turn: float) -> Image.Image:
        image = real.turned(original(), turn)
        is_bilevel = original().getcolors(2) is not None
        return image.convert("1", dither=Image.Dither.NONE) if is_bilevel else image

    def with_strips(path: Path, boxes: list[Box]) -> Image.Image:
        image = Image.open(path).copy()
        for box in boxes:
            image.paste(
                0, [round(share * side) for share, side in zip(box, image.size * 2, strict=True)]
            )
        return image

    paths = [
        real.cached(folder, f"{scan.name}{turn:+}", partial(plain, turn)) for turn in real.TURNS
    ]
    return paths + [
        real.cached(folder, f"{path.stem}-strip", partial(with_strips, path, boxes))
        for path, boxes in zip(paths, STRIPS, strict=True)
    ]


def errors_of(readings: Readings, plain: Readings) -> Iterator[float | None]:
    for turn, reading in zip(real.TURNS, readings, strict=True):
        others = [
            other - its_turn
            for its_turn, other in zip(real.TURNS, plain, strict=True)
            if its_turn != turn and other is not None
        ]
        yield None if reading is None or not others else reading - turn - statistics.median(others)


def runs_of(
    program: str, pictures: list[real.Picture], readings: list[Readings]
) -> dict[str, list[real.Trial]]:
    count = len(real.TURNS)
    return {
        title: [
            real.Trial(picture, error)
            for picture, own in zip(pictures, readings, strict=True)
            for error in errors_of(own[first : first + count], own[:count])
        ]
        for title, first in [(program, 0), (f"{program}, strip", count)]
    }


def runs_of_leptonica(
    pictures: list[real.Picture], files: list[list[Path]], ours: list[Readings]
) -> dict[str, list[real.Trial]]:
    import leptonica

    found = [[leptonica.search_file(path) for path in own] for own in files]
    every: list[Readings] = [[angle for angle, _ in own] for own in found]
    trusted = [
        [angle if confidence >= leptonica.LEAST_CONFIDENCE else None for angle, confidence in own]
        for own in found
    ]
    # A steady bias would not show as an error, but it would here.
    pairs = zip(chain(*ours), chain(*trusted), strict=True)
    differences = [
        abs(one - other) for one, other in pairs if one is not None and other is not None
    ]
    print(f"The two differ by a median of {statistics.median(differences):.3f}°")
    return runs_of("Leptonica", pictures, trusted) | runs_of("Leptonica, forced", pictures, every)


def levelled(path: Path, tilt: float | None) -> tuple[str, Image.Image]:
    image = Image.open(path).convert("L")
    small = image.reduce(max(1, max(image.size) // 500))
    caption = f"{path.stem[:28]} {'declined' if tilt is None else tilt}"
    return caption, small.rotate(-(tilt or 0), Image.Resampling.BICUBIC, fillcolor=128)


def main() -> None:
    parser = real.make_parser(__doc__)
    parser.add_argument("--leptonica", action="store_true", help="try it too; needs its library")
    arguments = parser.parse_args()
    pictures = real.read_list(Path(__file__).with_suffix(".csv"), arguments.tuning)
    files = [prepare(arguments.folder / each.name, arguments.cache) for each in pictures]
    records = iter(real.straighten(arguments.tally, [path for own in files for path in own]))
    readings = [[real.accepted_tilt(next(records)) for _ in own] for own in files]
    runs = runs_of("Tally", pictures, readings)
    for title, trials in runs.items():
        print(f"Misses of {title}:")
        real.print_misses(trials, WITHIN)
    if arguments.leptonica:
        runs |= runs_of_leptonica(pictures, files, readings)
    real.print_table(runs, WITHIN, FAR)
    if arguments.sheet:
        results = (levelled(own[-1], tilts[-1]) for own, tilts in zip(files, readings, strict=True))
        real.write_contact_sheet(arguments.sheet, results)


if __name__ == "__main__":
    main()
