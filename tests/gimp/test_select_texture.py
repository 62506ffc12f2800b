"""Select by Texture from scripts and from its dialog, and which texture map shows afterwards."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from programs import run, write_png
from scipy import ndimage
from screens import Preview, wait_for

WIDTH, HEIGHT = 240, 160
Y, X = np.indices((HEIGHT, WIDTH))

START = """(define image (open "photo.png")) (define layer (top image))
  (define (selection) (car (gimp-image-get-selection image)))
  (define (active) (if gimp3? (ids (gimp-image-get-selected-layers image)) (gimp-image-get-active-layer image)))
  (define (yes? answer) (not (memv (car answer) '(#f 0))))"""

# Exports a channel or a mask by way of a white layer's alpha, which has no curve.
KEEP = """(define plain (alone layer))
  (define (keep channel file)
    (let* ((sheet (alone plain)) (copy (image-of sheet)))
      (gimp-image-resize copy (width channel) (height channel) 0 0)
      (gimp-layer-resize-to-image-size sheet)
      (gimp-drawable-fill sheet FILL-WHITE)
      (gimp-layer-add-alpha sheet)
      (let ((mask (car (gimp-layer-create-mask sheet ADD-MASK-BLACK))))
        (gimp-layer-add-mask sheet mask)
        (copy-into channel mask)
        (gimp-layer-remove-mask sheet MASK-APPLY)
        (save sheet file))))
  (define (copy-into from to) (gimp-channel-combine-masks to from CHANNEL-OP-REPLACE 0 0))"""


@pytest.fixture
def blue_grains():
    """Fine grain at both ends and coarse grain between, all in the pure blues that Preview finds."""
    noise = np.random.default_rng(0).normal(size=X.shape)
    fine, coarse = (ndimage.gaussian_filter(noise, size) for size in [0.6, 2])
    blue = 160 + 25 * np.where((X >= 80) & (X < 160), coarse / coarse.std(), fine / fine.std())
    write_png("photo.png", np.uint8(np.dstack([0 * X, 0 * X, np.clip(blue, 60, 255)])))


def kept(name):
    return np.asarray(Image.open(f"{name}.png").convert("RGBA"), int)[..., 3]


def by_driver(*options):
    run("select-texture", *options, "photo.png", "driver.png")
    return np.asarray(Image.open("driver.png"), int)


@pytest.mark.checks(
    "select-texture",
    "gimp:mode=replace gimp:mode=add gimp:mode=subtract gimp:mode=intersect gimp:mode=channel "
    "gimp:mode=layer-mask",
)
def test_scripts_get_the_drivers_mask_in_every_mode(gimp, blue_grains):
    box = (X >= 20) & (X < 60) & (Y >= 40) & (Y < 120)
    write_png("sample.png", np.uint8(box) * 255)
    write_png("small.png", np.full((80, 40), 255, np.uint8))
    notes = gimp.run(f"""{START} {KEEP}
      (define (select options) (car (call plug-in-tally-select-texture layer options)))
      (define (box x y w h) (gimp-image-select-rectangle image CHANNEL-OP-REPLACE x y w h))
      (note "nothing" (failure (lambda () (select ""))))
      (gimp-selection-all image)
      (note "everything" (failure (lambda () (select ""))))
      (note "output" (failure (lambda () (select "output=image"))))
      (box 20 40 40 80) (select "") (keep (selection) "replace.png")
      (note "bounds" (cdr (gimp-selection-bounds image)))
      (for-each
        (lambda (mode)
          (box 0 0 240 50)
          (select (string-append "strokes=20,40,40,40,120 mode=" mode))
          (keep (selection) (string-append mode ".png")))
        '("add" "subtract" "intersect"))
      (box 20 40 40 80)
      (keep (select "mode=channel") "channel.png")
      (note "active" (equal? (active) (list layer)))
      (select "mode=layer-mask tolerance=0")
      (select "mode=layer-mask")
      (keep (car (gimp-layer-get-mask layer)) "layer-mask.png")
      (keep (selection) "untouched.png")
      (gimp-layer-remove-mask layer MASK-DISCARD)
      (gimp-layer-set-offsets (add-layer image "small.png" "examples") 50 30)
      (gimp-layer-set-offsets layer 30 -10)
      (box 0 0 9 9) (select "sample=examples") (keep (selection) "moved.png")
      (gimp-layer-set-offsets layer 0 0)
      (gimp-image-convert-precision image PRECISION-FLOAT-LINEAR)
      (box 20 40 40 80) (select "") (note "deep" (cdr (gimp-selection-bounds image)))
      (note "folder" (failure (lambda () (script-fu-tally-filter-folder "select-texture" folder (in-folder "out") ""))))""")
    assert "no sample" in notes["nothing"] and "whole picture" in notes["everything"]
    assert "Use mode" in notes["output"] and "not saved" in notes["folder"]
    expected = by_driver("--sample=sample.png")
    assert ((expected > 0) & (expected < 255)).any()
    for name in ["replace", "channel", "layer-mask"]:
        assert (kept(name) == expected).all(), name
    assert (kept("untouched") == box * 255).all() and notes["active"] == "#t"
    assert notes["bounds"] == notes["deep"] == f"(0 0 {WIDTH} {HEIGHT})"
    found, band = by_driver("--strokes=20,40,40,40,120"), (Y < 50) * 255
    assert (kept("add") == np.maximum(found, band)).all()
    assert (kept("subtract") == np.maximum(band - found, 0)).all()
    assert (kept("intersect") == np.minimum(found, band)).all()
    assert (kept("moved") == np.pad(expected[10:, :-30], [(0, 10), (30, 0)])).all()


def test_strokes_on_the_preview_select_in_one_undo_step_and_the_previewed_map_shows(
    gimp, screen, blue_grains
):
    script = f"""{START} {KEEP}
      (call-in RUN-INTERACTIVE plug-in-tally-select-texture layer "")
      (keep (selection) "painted.png")
      (gimp-display-new image)
      (pause "selected")
      (let wait ((tries 300)) (if (and (> tries 0) (not (yes? (gimp-selection-is-empty image))))
        (begin (usleep 100000) (wait (- tries 1)))))
      (note "undone" (yes? (gimp-selection-is-empty image)))
      (note "forgotten" (failure (lambda () (call-in RUN-WITH-LAST-VALS plug-in-tally-select-texture layer ""))))
      (define maps (children (car (call-in RUN-INTERACTIVE plug-in-tally-texture layer "features=mean,contrast,entropy"))))
      (note "shown" (map (lambda (item) (yes? (gimp-item-get-visible item))) maps))
      (note "active" (equal? (active) (list (cadr maps))))
      (gimp-image-clean-all image)"""
    with gimp.started(script, screen.env, window=True) as notes:
        preview = Preview(screen, "^Select by Texture$", (WIDTH, HEIGHT))

        def tints(*expected):
            """The thirds, judged above the strokes."""

            def accept(pixels):
                spots = pixels[
                    len(pixels) // 16, np.int64(np.array([1, 3, 5]) * pixels.shape[1] / 6)
                ]
                return tuple(spots[:, 0] > 60) == expected

            preview.wait_until(accept, f"the tints {expected}")

        preview.drag((120, 40), (120, 120))
        tints(True, False, True)
        screen.xdotool("key", "ctrl+z")
        tints(False, False, False)
        preview.drag((40, 40), (40, 120))
        tints(False, True, False)
        screen.xdotool("keydown", "ctrl")
        preview.drag((120, 40), (120, 120))
        screen.xdotool("keyup", "ctrl")
        preview.wait_until(lambda now: now[len(now) // 2, now.shape[1] // 2, 0] > 170, "red paint")
        screen.keep(f"select-texture-gimp{gimp.version}")
        assert screen.fits()
        screen.xdotool("key", "alt+o")
        wait_for(Path("selected.reached").exists, "the selection")
        screen.focus("[0-9]+ layer")
        screen.xdotool("key", "ctrl+z")
        Path("selected.passed").touch()

        screen.focus("^Texture Maps$")
        first = screen.settled_preview(
            lambda now: now.std() > 20 and not np.ptp(now, axis=2).any(), "a map"
        )
        screen.xdotool("key", "alt+v", "key", "alt+v", "key", "Tab", "key", "Down")
        screen.settled_preview(lambda now: np.abs(now - first).mean() > 10, "the next map")
        screen.xdotool("key", "alt+o")
    painted = kept("painted") >= 128
    assert painted[:, :65].mean() > 0.95 and painted[:, 175:].mean() > 0.95
    assert painted[:, 95:145].mean() < 0.02
    assert notes["undone"] == "#t" and "no sample" in notes["forgotten"]
    assert notes["shown"] == "(#f #t #t)" and notes["active"] == "#t"
