"""The Script-Fu procedures for folders, and presets in scripts."""

import csv
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from programs import PHOTOS, photo, reports, run, write_png

NAMES = ["a, é.png", "c.PNG"]


@pytest.fixture(autouse=True)
def folder(in_scratch_folder):
    Path("in [1]").mkdir()
    for index, name in enumerate(NAMES):
        write_png(f"in [1]/{name}", photo(60 + index, 80, colour=True))
    Path("in [1]/b.png").write_text("not a picture")
    Path("in [1]/notes.txt").write_text("left alone")


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB"))


def test_filters_and_tables_go_on_past_a_bad_file(gimp):
    Path("stars").mkdir()
    Path("stars/c.PNG").write_text("earlier")
    notes = gimp.run("""(define in (in-folder "in [1]"))
      (script-fu-tally-filter-folder "splat" in (in-folder "out") "radius=9 preset=glow")
      (script-fu-tally-filter-folder "texture" in (in-folder "maps") "features=entropy")
      (script-fu-tally-filter-folder "splat" in (in-folder "stars") "")
      (script-fu-tally-texture-folder in (in-folder "table.csv") "levels=8")
      (note "again" (failure (lambda () (script-fu-tally-texture-folder in (in-folder "table.csv") ""))))
      (note "unknown" (failure (lambda () (script-fu-tally-filter-folder "blur" in in ""))))
      (note "open" (length (ids (if gimp3? (gimp-get-images) (gimp-image-list)))))""")
    assert sorted(path.name for path in Path("out").iterdir()) == NAMES
    rows = list(csv.DictReader(Path("table.csv").read_text().splitlines()))
    for name, row in zip(NAMES, rows, strict=True):
        run("splat", "--preset=glow", "--radius=9", f"in [1]/{name}", "expected.png")
        assert (pixels(f"out/{name}") == pixels("expected.png")).all()
        assert np.ptp(pixels(f"maps/{name}"), axis=2).max() == 0
        (report,) = reports("cooccurrence", "--levels=8", f"in [1]/{name}")
        assert (row["file"], float(row["contrast"])) == (name, report["features"]["contrast"])
    log = Path("gimp.log").read_text()
    assert "b.png: " in log and "exists already" in log and "notes.txt" not in log
    assert Path("stars/c.PNG").read_text() == "earlier"
    assert "exists already" in notes["again"] and "no filter named blur" in notes["unknown"]
    assert notes["open"] == "0"


def test_straightening_a_folder(gimp):
    Path("scans").mkdir()
    page = Image.open(PHOTOS / "bw_text.png").convert("L").rotate(4, Image.BICUBIC, fillcolor=255)
    page.quantize(16).save("scans/page.png")
    page.save("scans/page.pgm")
    gimp.run("""(script-fu-tally-straighten-folder (in-folder "scans") (in-folder "level") "")""")
    for name in ["page.png", "page.pgm"]:
        assert abs(reports("straighten", f"level/{name}")[0]["measured-angle"]) < 0.2
