"""What the scripts that try `straighten` on real pictures share.

A list of pictures is a CSV file with a `name` column. Every third picture by name is held out, to
show whether the method was only fitted to the others. Tilts are counter-clockwise degrees.
"""

import argparse
import csv
import json
import math
import os
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

TURNS = (-8.3, -3.1, 0.7, 2.4, 6.2)
THUMBNAIL, THUMBNAILS_ACROSS = 250, 8


@dataclass
class Picture:
    name: str
    held_out: bool
    labels: dict[str, str]  # its row of the list


@dataclass
class Trial:
    picture: Picture
    error: float | None  # None if the picture was declined


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="of the pictures")
    parser.add_argument("--tally", default=os.environ.get("TALLY", "tally"), help="the program")
    parser.add_argument("--cache", type=Path, required=True, help="keeps the turned pictures")
    parser.add_argument("--sheet", type=Path, help="where to write a contact sheet, as PNG")
    parser.add_argument("--tuning", action="store_true", help="leave out the held-out third")
    return parser


def read_list(path: Path, tuning: bool) -> list[Picture]:
    """Lines that begin with # are comments."""
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    rows = sorted(csv.DictReader(lines), key=lambda row: row["name"])
    pictures = [Picture(row["name"], index % 3 == 2, row) for index, row in enumerate(rows)]
    return [picture for picture in pictures if not (tuning and picture.held_out)]


def turned(image: Image.Image, degrees: float) -> Image.Image:
    """Turned about its centre, and cropped so that no empty corner gives the angle away."""
    width, height = image.size
    cosine, sine = math.cos(math.radians(degrees)), abs(math.sin(math.radians(degrees)))
    share = 1 / (cosine + sine * max(width / height, height / width))
    left, top = (math.ceil(side * (1 - share) / 2) + 1 for side in image.size)
    whole = image.rotate(degrees, Image.Resampling.BICUBIC)
    return whole.crop((left, top, width - left, height - top))


def cached(cache: Path, name: str, make: Callable[[], Image.Image]) -> Path:
    """The picture as PBM, PGM or PPM, which cost nothing to decode. It is made only once."""
    path = cache / f"{name}.pnm"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        make().save(path, "PPM")
    return path


def straighten(tally: str, files: Iterable[Path], *options: str) -> list[dict[str, Any]]:
    """The records, in the files' order."""
    command = [tally, "straighten", "--format=json", "--threads=1", *options, "--batch"]
    done = subprocess.run([*command, *files], capture_output=True, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def accepted_tilt(record: dict[str, Any]) -> float | None:
    """None if the picture was declined. One that is level already is unchanged, but accepted."""
    return None if record["status"] == "unchanged" and record["warnings"] else record["angle"]


def print_table(
    runs: Mapping[str, Sequence[Trial]], within: float, far: float, unit: str = "°"
) -> None:
    """A Markdown table, with each run's whole set and held-out third. Refusals count as misses."""
    print(f"| | Pictures | Trials | Within {within}{unit} | Declined | Over {far}{unit} wrong |")
    print("|---|---|---|---|---|---|")
    for title, whole in runs.items():
        held_out = [trial for trial in whole if trial.picture.held_out]
        for name, trials in [(title, whole), (f"{title}, held out", held_out)]:
            if not trials:
                continue
            errors = [abs(trial.error) for trial in trials if trial.error is not None]
            print(
                f"| {name} | {len({trial.picture.name for trial in trials})} | {len(trials)} "
                f"| {sum(error <= within for error in errors) / len(trials):.1%} "
                f"| {len(trials) - len(errors)} | {sum(error > far for error in errors)} |"
            )


def print_misses(trials: Sequence[Trial], within: float) -> None:
    """All the errors of each picture that has a miss."""
    errors: dict[str, list[float | None]] = {}
    for trial in trials:
        errors.setdefault(trial.picture.name, []).append(trial.error)
    for name, own in errors.items():
        if any(error is None or abs(error) > within for error in own):
            print(f"{name:32}", *("declined" if each is None else f"{each:8.2f}" for each in own))


def write_contact_sheet(path: Path, results: Iterable[tuple[str, Image.Image]]) -> None:
    """Of captions and pictures, under a grid by which to judge what is level."""
    cells = []
    for caption, image in results:
        small = image.convert("RGB")
        small.thumbnail((THUMBNAIL - 4, THUMBNAIL - 16))
        cell = Image.new("RGB", (THUMBNAIL, THUMBNAIL), "lightgrey")
        cell.paste(small, (2, 14))
        draw = ImageDraw.Draw(cell, "RGBA")
        for place in range(THUMBNAIL // 5, THUMBNAIL, THUMBNAIL // 5):
            draw.line((0, place, THUMBNAIL, place), (255, 0, 0, 90))
            draw.line((place, 14, place, THUMBNAIL), (255, 0, 0, 90))
        draw.text((2, 1), caption, "black")
        cells.append(cell)
    rows = math.ceil(len(cells) / THUMBNAILS_ACROSS)
    sheet = Image.new("RGB", (THUMBNAILS_ACROSS * THUMBNAIL, rows * THUMBNAIL), "lightgrey")
    for index, cell in enumerate(cells):
        row, column = divmod(index, THUMBNAILS_ACROSS)
        sheet.paste(cell, (column * THUMBNAIL, row * THUMBNAIL))
    path.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(path)
