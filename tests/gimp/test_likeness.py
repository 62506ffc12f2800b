"""Results look like the layer that they came from."""

import json

import numpy as np
import pytest
from PIL import Image
from programs import cooccurrence, photo, run, write_png

PICTURE = photo(colour=True)
RAMP = np.uint8(np.indices(PICTURE.shape[:2])[1] * 4)
OPEN = """(define image (open "a.png")) (define layer (top image))
  (define (add-mask layer)
    (let ((mask (car (gimp-layer-create-mask layer ADD-MASK-WHITE))))
      (gimp-layer-add-mask layer mask)
      (gimp-image-select-rectangle (image-of layer) CHANNEL-OP-REPLACE 0 0 20 100)
      (gimp-drawable-edit-fill mask FILL-FOREGROUND)
      (gimp-selection-none (image-of layer))
      mask))
  (define (mask-of layer) (car (gimp-layer-get-mask layer)))
  (gimp-context-set-default-colors)"""


@pytest.fixture(autouse=True)
def pictures(in_scratch_folder):
    write_png("a.png", PICTURE)
    write_png("ramp.png", np.dstack([RAMP] * 3))


def pixels(name):
    return np.asarray(Image.open(name).convert("RGBA"))


def by_command(picture, *arguments):
    run(*arguments, write_png("given.png", picture), "expected.png")
    return pixels("expected.png")


def test_layers_are_read_through_their_filters(gimp):
    if gimp.version == 2:
        pytest.skip("GIMP 2.10 has no non-destructive filters")
    notes = gimp.run(f"""{OPEN}
      (define (invert layer)
        (gimp-drawable-append-new-filter layer "gegl:invert-gamma" "" LAYER-MODE-REPLACE 1.0))
      (define depth (add-layer image "ramp.png" "depth"))
      (invert layer) (invert depth)
      (gimp-layer-set-offsets layer -7 12) (gimp-layer-set-offsets depth -7 12)
      (gimp-item-set-lock-position layer TRUE) (gimp-item-set-visible depth FALSE)
      (define open-before (gimp-get-images))
      (define blurred (car (call plug-in-tally-lens-blur layer "radius=4 depth=depth")))
      (note "measured" (cadr (call plug-in-tally-cooccurrence layer "")))
      (note "tidy" (equal? open-before (gimp-get-images)))
      (save blurred "blurred.png")
      (save (car (call plug-in-tally-splat layer "radius=3 output=image")) "apart.png")
      (save (car (call plug-in-tally-warp layer "depth=depth stereo=side-by-side output=replace")) "pair.png")
      (call plug-in-tally-splat layer "radius=3 output=replace")
      (gimp-item-set-lock-position layer FALSE)
      (save-shown layer "replaced.png")

      (define group (new-group image))
      (gimp-image-insert-layer image group 0 0)
      (gimp-image-reorder-item image (add-layer image "a.png" "child") group 0)
      (gimp-drawable-append-new-filter group "gegl:gaussian-blur" "" LAYER-MODE-REPLACE 1.0)
      (save-shown group "soft.png")
      (save (car (call plug-in-tally-splat group "weights=1")) "group.png")

      (define other (open "a.png")) (define part (top other))
      (gimp-layer-set-offsets part 5 5)
      (gimp-image-select-rectangle other CHANNEL-OP-REPLACE 15 15 20 10)
      (invert part)
      (gimp-selection-none other)
      (save (car (call plug-in-tally-splat part "weights=1")) "part.png")""")
    negative, depth = 255 - PICTURE, f"--depth={write_png('depth.png', 255 - RAMP)}"
    assert (pixels("blurred.png") == by_command(negative, "lens-blur", "--radius=4", depth)).all()
    assert (pixels("apart.png") == by_command(negative, "splat", "--radius=3")).all()
    assert (
        pixels("pair.png") == by_command(negative, "warp", "--stereo=side-by-side", depth)
    ).all()
    measured = cooccurrence(write_png("negative.png", negative))
    assert json.loads(notes["measured"])["matrices"] == measured["matrices"]
    assert notes["tidy"] == "#t"
    painted = by_command(PICTURE, "splat", "--radius=3")
    assert (pixels("replaced.png")[..., :3] == 255 - painted[..., :3]).all()
    assert (pixels("group.png") == pixels("soft.png")).all()
    assert (pixels("group.png")[..., :3] != PICTURE).any()
    part = PICTURE.copy()
    part[10:20, 10:30] = negative[10:20, 10:30]
    assert (pixels("part.png")[..., :3] == part).all()


def test_masks_opacity_and_mode_carry_over(gimp):
    calls = {
        "splat": 'splat layer "radius=3"',
        "through-mask": 'splat mask "radius=3"',
        "image": 'splat layer "radius=3 output=image"',
        "texture": 'texture layer ""',
        "depth": 'depth layer "depth=ramp"',
    }
    script = "".join(
        f"""(let ((result (car (call plug-in-tally-{call}))))
              (note "{name}" (blending result))
              (gimp-layer-set-opacity result 100) (gimp-layer-set-mode result LAYER-MODE-NORMAL)
              (save-shown result "{name}.png"))"""
        for name, call in calls.items()
    )
    notes = gimp.run(f"""{OPEN} (define mask (add-mask layer)) (add-layer image "ramp.png" "ramp")
      (define (yes? answer) (memv (car answer) '(1 #t)))
      (define (blending layer)
        (list (round (car (gimp-layer-get-opacity layer)))
              (= LAYER-MODE-MULTIPLY (car (gimp-layer-get-mode layer)))
              (if (yes? (gimp-layer-get-edit-mask layer)) "mask" "layer")))
      (gimp-layer-set-opacity layer 60) (gimp-layer-set-mode layer LAYER-MODE-MULTIPLY)
      {script}
      (note "subject" (mask-of (car (call plug-in-tally-lens-blur layer "subject=layer-mask"))))
      (note "light" (= LAYER-MODE-ADDITION (car (gimp-layer-get-mode (car (call plug-in-tally-splat layer "blend=light"))))))
      (note "painted" (= mask (car (call plug-in-tally-splat mask "output=replace"))))
      (gimp-layer-set-apply-mask layer FALSE)
      (note "applied" (yes? (gimp-layer-get-apply-mask (car (call plug-in-tally-splat layer "")))))""")
    for name in calls:
        alpha = pixels(f"{name}.png")[..., 3]
        assert (alpha[:, :20] == 0).all() and (alpha[:, 20:] == 255).all(), name
    expected = by_command(PICTURE, "splat", "--radius=3")
    for name in ["splat", "through-mask", "image"]:
        assert (pixels(f"{name}.png")[:, 20:] == expected[:, 20:]).all(), name
    assert notes["splat"] == notes["through-mask"] == "(60.0 #t layer)"
    assert notes["texture"] == notes["depth"] == notes["image"] == "(100.0 #f layer)"
    assert [notes[key] for key in ["subject", "light", "painted", "applied"]] == [
        "-1",
        "#t",
        "#t",
        "#f",
    ]


def test_from_the_menu_an_active_mask_stands_for_its_layer_unless_it_is_shown(gimp):
    notes = gimp.run(f"""{OPEN} (define mask (add-mask layer))
      (note "names" (list (name layer) (name mask)))
      (define (measure) (cadr (call-in RUN-WITH-LAST-VALS plug-in-tally-cooccurrence mask "")))
      (note "hidden" (measure))
      (gimp-layer-set-show-mask layer TRUE)
      (note "shown" (measure))""")
    assert json.loads(notes["hidden"])["matrices"] == cooccurrence("a.png")["matrices"]
    measured = [json.loads(notes[key])["file"] for key in ["hidden", "shown"]]
    assert notes["names"] == "({} {})".format(*measured)
