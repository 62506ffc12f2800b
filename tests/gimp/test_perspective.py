"""Perspective, oblong pixels and several sheets in batch runs of GIMP, beside the driver's."""

import csv
import json
import os
from pathlib import Path

import drawn
import numpy as np
import pytest
from PIL import Image, ImageSequence
from programs import reports

SIZE = (240, 180)
CORNERS = np.array([[50, 30], [200, 42], [215, 160], [25, 140]])
SHEET = "perspective=sheet corners=" + ",".join(map(str, CORNERS.ravel()))
# Its sides meet at y=85, so the horizon crosses the picture.
STEEP = "perspective=sheet corners=100,100,140,100,220,160,20,160"
PRINTS = [(200, 140), (150, 210), (180, 180)]
SEVERAL = "perspective=sheet max-sheets=4"


def waves():
    """So steep that a quarter of a pixel shows, and so smooth that any cubic gives the same."""
    y, x = np.mgrid[: SIZE[1], : SIZE[0]]
    bands = [np.sin(x / 4), np.sin(y / 4), np.sin((x + y) / 9)]
    return Image.fromarray(np.uint8(150 + 70 * np.dstack(bands)))


def leaning_posts():
    u, _ = drawn.coordinates((480, 360), drawn.camera((480, 360), 28, roll=2, pitch=12))
    return Image.fromarray(np.uint8(60 + 140 * drawn.band(u, 0, 40, period=80)))


def with_focal_length(millimetres):
    exif = Image.Exif()
    exif[0x8769] = {0xA405: millimetres}
    return exif


def glass(count):
    """Tilted prints, each of its own size and grey."""
    lid = Image.new("L", (800, 320), 245)
    for number, size in enumerate(PRINTS[:count]):
        shape = Image.new("L", size, 255).rotate(4 - 5 * number, Image.BILINEAR, expand=True)
        lid.paste(40 + 30 * number, (30 + 255 * number, 40), shape)
    return lid


def prints_in(*names):
    found = []
    for name in names:
        for page in ImageSequence.Iterator(Image.open(name)):
            samples = np.asarray(page.convert("L"), int)
            number = round((np.median(samples) - 40) / 30)
            assert page.size == pytest.approx(PRINTS[number], abs=2)
            assert np.ptp(samples[6:-6, 6:-6]) < 30
            found.append(number)
    return found


def by_driver(source, options, name):
    return reports("straighten", *[f"--{word}" for word in options.split()], source, name)[0]


def assert_is_drivers(name, source, options, percent=90):
    """The two differ most along the rim of an empty corner."""
    record = by_driver(source, options, f"driver-{name}")
    made, expected = (np.asarray(Image.open(path), float) for path in [name, f"driver-{name}"])
    assert made.shape == expected.shape, options
    assert np.percentile(np.abs(made - expected), percent) <= 2, options
    return record


def numbers(text):
    return np.array(text.translate(str.maketrans("#()", "   ")).split(), float)


CANVAS = """(define (canvas image) (if gimp3? (append (gimp-image-get-width image) (gimp-image-get-height image))
  (append (gimp-image-width image) (gimp-image-height image))))
(define (place layer) (append (offsets layer) (list (width layer) (height layer))))
(define (straighten layer options) (call plug-in-tally-straighten layer options))"""


def test_pictures_are_the_drivers(gimp):
    waves().save("a.png")
    waves().save("fax.png", dpi=(204, 98))
    waves().save("long.jpg", quality=98, subsampling=0, exif=with_focal_length(90))
    leaning_posts().save("posts.png")
    cases = [
        ("a.png", SHEET),
        ("a.png", "perspective=sheet corners=-30,20,200,-25,215,160,25,140 background=#ff8000"),
        ("long.jpg", SHEET),
        *[("fax.png", f"angle=8 canvas={canvas}") for canvas in ["keep", "grow", "crop"]],
        *[("posts.png", f"perspective=uprights canvas={canvas}") for canvas in ["grow", "crop"]],
    ]
    script = "".join(
        f"""(let* ((image (open "{source}")) (result (straighten (top image) "{options}")))
              (note "report{index}" (cadr result)) (note "rest{index}" (cddr result))
              (note "canvas{index}" (append '(0 0) (canvas image))) (note "place{index}" (place (top image)))
              (save (car result) "{index}.png"))"""
        for index, (source, options) in enumerate(cases)
    )
    notes = gimp.run(CANVAS + script)
    for index, (source, options) in enumerate(cases):
        record = assert_is_drivers(f"{index}.png", source, options)
        assert json.loads(notes[f"report{index}"])["transform"] == pytest.approx(
            record["transform"]
        )
        assert record["status"] == "ok"
        assert notes[f"canvas{index}"] == notes[f"place{index}"]
        if gimp.version == 3:
            corners = np.ravel(record.get("corners", []))
            expected = [*record["transform"], *corners, len(corners) // 8]
            assert numbers(notes[f"rest{index}"])[3:] == pytest.approx(expected, rel=1e-5, abs=1e-6)
    assert Image.open("0.png").size != Image.open("2.png").size


def test_all_of_an_image_moves_together(gimp):
    waves().save("a.png")
    path = {2: "vectors", 3: "path"}[gimp.version]
    notes = gimp.run(f"""{CANVAS}
      (define (save-unmasked layer file) (gimp-layer-remove-mask layer MASK-DISCARD) (save layer file))
      (define image (open "a.png")) (define layer (top image))
      (define patch (add-layer image "a.png" "patch"))
      (gimp-layer-resize patch 100 80 -70 -50)
      (gimp-image-select-rectangle image CHANNEL-OP-REPLACE 90 70 60 40)
      (define mask (car (gimp-layer-create-mask layer ADD-MASK-SELECTION)))
      (gimp-layer-add-mask layer mask)
      (define channel (car (gimp-selection-save image)))
      (define path (car (gimp-{path}-new image "outline")))
      (gimp-image-insert-{path} image path 0 0)
      (define stroke (car (gimp-{path}-bezier-stroke-new-moveto path {CORNERS[0, 0]}.5 {CORNERS[0, 1]}.5)))
      (gimp-{path}-bezier-stroke-lineto path stroke {CORNERS[2, 0]}.5 {CORNERS[2, 1]}.5)
      (if (not gimp3?) (for-each (lambda (item) (gimp-item-set-linked item TRUE)) (list layer patch path)))

      (note "measured" (car (straighten layer "{SHEET} turn=nothing")))
      (define copy (car (straighten layer "{SHEET} output=image")))
      (note "copy" (canvas (image-of copy))) (save-unmasked copy "copy.png")
      (note "before" (append (canvas image) (place layer)))
      (note "report" (cadr (straighten layer "{SHEET} turn=image")))
      (note "canvas" (canvas image)) (note "patch" (place patch))
      (note "chained" (or gimp3? (= TRUE (car (gimp-item-get-linked patch)))))
      (note "ends" (list-ref (gimp-{path}-stroke-get-points path (car (ids (gimp-{path}-get-strokes path)))) (if gimp3? 1 2)))
      (for-each save (list patch mask channel) '("patch.png" "mask.png" "channel.png"))
      (save-unmasked layer "layer.png")

      (define steep (open "a.png")) (define road (top steep))
      (define sky (add-layer steep "a.png" "sky"))
      (gimp-layer-set-offsets sky 3 3)
      (straighten road "{STEEP} turn=image")
      (note "steep" (append '(0 0) (canvas steep))) (note "sky" (place sky)) (save road "steep.png")

      (define other (open "a.png")) (define inner (top other)) (define group (new-group other))
      (gimp-image-insert-layer other group 0 0) (gimp-image-reorder-item other inner group 0)
      (gimp-image-clean-all other)
      (note "large" (failure (lambda () (straighten group "{STEEP}"))))
      (gimp-item-set-lock-position inner TRUE) (gimp-image-clean-all other)
      (note "locked" (failure (lambda () (straighten inner "{SHEET}"))))
      (note "dirty" (car (gimp-image-is-dirty other)))
      (gimp-item-set-lock-position inner FALSE)
      (straighten group "{SHEET}") (note "group" (place group))""")
    matrix = np.reshape(json.loads(notes["report"])["transform"], (3, 3))
    flat = np.asarray(Image.open("layer.png"), float)
    height, width = flat.shape[:2]
    assert (notes["measured"], notes["chained"]) == ("-1", "#t")
    assert (notes["before"], notes["copy"]) == ("(240 180 0 0 240 180)", "(240 180)")
    assert notes["canvas"] == f"({width} {height})"
    assert notes["group"] == f"(0 0 {width} {height})"
    for name in ["layer.png", "copy.png"]:
        assert_is_drivers(name, "a.png", SHEET)
    assert numbers(notes["ends"])[[2, 3, 8, 9]] == pytest.approx([0, 0, width, height], abs=0.01)

    y, x = np.mgrid[:height, :width]
    source = np.dstack([x, y, np.ones_like(x)]) @ np.linalg.inv(matrix).T
    beyond = (np.abs(source[..., :2] / source[..., 2:] - [119.5, 89.5]) - [30, 20]).max(axis=2)
    for name in ["mask.png", "channel.png"]:
        shown = np.asarray(Image.open(name).convert("L"))
        assert (shown[beyond < -2] == 255).all() and (shown[beyond > 2] == 0).all(), name
    left, top, *size = map(int, numbers(notes["patch"]))
    patch = np.asarray(Image.open("patch.png"), float)
    under = flat[top : top + size[1], left : left + size[0]]
    assert np.abs(patch[..., :3] - under)[patch[..., 3] == 255].mean() < 0.5

    assert notes["sky"] == notes["steep"]
    assert_is_drivers("steep.png", "a.png", STEEP, percent=50)
    assert "too large" in notes["large"] and "locked" in notes["locked"] and notes["dirty"] == "0"


def test_several_sheets_become_layers_pages_and_files(gimp):
    Path("in").mkdir()
    Path("out").mkdir()
    for name, count in {"a.png": 3, "one.png": 1, "none.png": 0, "b.jpg": 2, "c.png": 2}.items():
        glass(count).save(f"in/{name}", quality=98)
    glass(1).save("in/c-sheet2.png")
    glass(2).save("in/d.png")
    Path("out/d-sheet2.png").write_text("earlier")
    glass(3).save("in/pages.tif", save_all=True, append_images=[glass(2)], dpi=(150, 150))
    Path("photos").mkdir()
    waves().save("photos/long.jpg", quality=98, exif=with_focal_length(90))
    waves().save("photos/fax.tif", dpi=(204, 98))
    notes = gimp.run(f"""{CANVAS}
      (define image (open "in/a.png")) (define layer (top image))
      (define result (straighten layer "{SEVERAL}"))
      (define sheets (children (car result)))
      (note "names" (map name sheets)) (note "places" (map place sheets)) (note "canvas" (canvas image))
      (note "count" (if gimp3? (car (last-pair result)) 3))
      (note "source" (list (= layer (cadr (layers image))) (car (gimp-item-get-visible layer))))
      (for-each save (cons layer sheets) '("source.png" "1.png" "2.png" "3.png"))
      (script-fu-tally-straighten-folder "in" "out" "{SEVERAL} format=csv")
      (note "again" (failure (lambda () (script-fu-tally-straighten-folder "in" "out" "format=csv"))))
      (script-fu-tally-straighten-folder "photos" "flat" "{SHEET}")""")
    assert (notes["names"], notes["count"]) == ("(Sheet 1 Sheet 2 Sheet 3)", "3")
    assert (notes["source"], notes["canvas"]) == ("(#t 0)", "(800 320)")
    assert prints_in("1.png", "2.png", "3.png") == [0, 1, 2]
    assert (np.asarray(Image.open("source.png")) == glass(3)).all()
    for number, (x, y, width, height) in enumerate(numbers(notes["places"]).reshape(3, 4)):
        lay = np.argwhere(np.asarray(glass(3)) == 40 + 30 * number).mean(axis=0)
        assert (y + height / 2, x + width / 2) == pytest.approx(lay, abs=2)

    sheets = ["a-sheet1.png", "a-sheet2.png", "a-sheet3.png", "b-sheet1.jpg", "b-sheet2.jpg"]
    others = ["c-sheet2.png", "one.png", "pages.tif"]
    assert set(os.listdir("out")) == {*sheets, *others, "d-sheet2.png", "none.png", "report.csv"}
    assert prints_in(*[f"out/{name}" for name in sheets]) == [0, 1, 2, 0, 1]
    assert prints_in(*[f"out/{name}" for name in others]) == [0, 0, 0, 1, 2, 0, 1]
    assert Path("out/none.png").read_bytes() == Path("in/none.png").read_bytes()
    assert Path("out/d-sheet2.png").read_text() == "earlier" and "exists already" in notes["again"]
    assert "none.png: No sheet was found" in Path("gimp.log").read_text()
    rows = list(csv.DictReader(Path("out/report.csv").read_text().splitlines()))
    assert [
        row["page"] + row["sheet"] for row in rows if row["file"] == "pages.tif"
    ] == "11 12 13 21 22".split()
    odd = {row["file"]: row["status"] for row in rows if row["status"] != "ok"}
    assert odd == {"c.png": "failed", "d.png": "failed", "none.png": "unchanged"}
    for name in ["long.jpg", "fax.tif"]:
        by_driver(f"photos/{name}", SHEET, name)
        assert Image.open(f"flat/{name}").size == Image.open(name).size
