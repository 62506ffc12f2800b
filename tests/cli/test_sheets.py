"""Where `straighten` writes several sheets."""

import csv
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from programs import reports, run

SHEETS = ["straighten", "--perspective=sheet", "--max-sheets=4"]
SIZES = [(200, 140), (150, 210), (180, 180)]


def glass(count):
    """Upright prints, each of its own size and grey."""
    lid = Image.new("L", (760, 300), 245)
    for number, size in enumerate(SIZES[:count]):
        lid.paste(Image.new("L", size, 40 + 30 * number), (30 + 245 * number, 40))
    return lid


def prints_in(*names):
    found = []
    for name in names:
        with Image.open(name) as file:
            for page in range(getattr(file, "n_frames", 1)):
                file.seek(page)
                number = (int(np.median(file)) - 40) // 30
                assert np.abs(np.subtract(file.size, SIZES[number])).max() <= 1
                found.append(number)
    return found


def test_a_tiff_has_a_page_for_each_sheet_of_each_page():
    glass(3).save("two.tif", save_all=True, append_images=[glass(2)])
    records = reports(*SHEETS, "two.tif", "out.tif")
    assert [(record["page"], record["sheet"]) for record in records] == [
        (1, 1),
        (1, 2),
        (1, 3),
        (2, 1),
        (2, 2),
    ]
    assert prints_in("out.tif") == [0, 1, 2, 0, 1]


def test_each_sheet_that_is_found_gets_a_file():
    glass(3).save("a.png")
    glass(1).save("{sheet}.png")
    call = [*SHEETS, "--batch", "a.png", "{sheet}.png", "--output=out/{sheet}/{stem}.png"]
    rows = list(csv.DictReader(run(*call, "--format=csv").stdout.decode().splitlines()))
    assert [row["sheet"] for row in rows] == ["1", "2", "3", "1"]
    made = sorted(path for path in Path("out").rglob("*") if path.is_file())
    assert list(map(str, made)) == [
        "out/1/a.png",
        "out/1/{sheet}.png",
        "out/2/a.png",
        "out/3/a.png",
    ]
    assert prints_in(*made) == [0, 0, 1, 2]
    made[-1].unlink()
    run(*call, "--skip-existing")
    assert not made[-1].exists()


def test_a_sheets_file_has_a_page_for_each_page_that_has_that_sheet():
    glass(1).save("three.tif", save_all=True, append_images=[glass(3), glass(2)])
    run(*SHEETS, "three.tif", "{sheet}.tif")
    assert [prints_in(f"{sheet}.tif") for sheet in (1, 2, 3)] == [[0, 0, 0], [1, 1], [2]]


@pytest.mark.parametrize(
    "output, status, message",
    [
        ("out.png", 1, "must be a TIFF or have {sheet}"),
        ("scan{sheet}.png", 2, "overwrite an input"),
    ],
)
def test_no_sheet_replaces_another_or_the_input(output, status, message):
    glass(3).save("scan3.png")
    assert message in run(*SHEETS, "scan3.png", output, status=status).stderr
    assert [path.name for path in Path().iterdir()] == ["scan3.png"]


def test_a_scan_without_sheets_is_copied_and_said_to_be():
    glass(0).save("empty.png")
    [record] = reports(*SHEETS, "empty.png", "out{sheet}.png")
    assert record["status"] == "unchanged" and "No sheet was found" in record["warnings"][0]
    assert Path("out1.png").read_bytes() == Path("empty.png").read_bytes()
