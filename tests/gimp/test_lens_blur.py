"""What a photographer uses in GIMP: a selected subject, handles, the tint, and stars on a layer."""

from pathlib import Path

import numpy as np
import pytest
from phone_files import encoded, gdepth_jpeg
from PIL import Image
from programs import photo, run, write_png
from screens import Preview

OPEN = '(define image (open "photo.png")) (define layer (top image))'
SELECT = "(gimp-image-select-rectangle image CHANNEL-OP-REPLACE 30 20 20 25)"
FLATTEN = "(car (gimp-image-flatten image))"


def saved(name):
    return np.asarray(Image.open(name).convert("RGB"), int)


def by_driver(name, *options):
    run(name, *options, "photo.png", "driver.png")
    return saved("driver.png")


@pytest.fixture
def portrait():
    write_png("photo.png", photo(60, 80, colour=True))
    mask = np.zeros((60, 80), np.uint8)
    mask[20:45, 30:50] = 255
    write_png("mask.png", mask)
    write_png("other.png", mask[::-1, ::-1].copy())


def test_the_selection_or_the_mask_is_the_subject(gimp, portrait):
    notes = gimp.run(f"""{OPEN}
      (define (blur options) (car (call plug-in-tally-lens-blur layer (string-append "radius=6 " options))))
      (note "no-selection" (failure (lambda () (blur "subject=selection"))))
      (note "no-mask" (failure (lambda () (blur "subject=layer-mask"))))
      {SELECT}
      (save (blur "subject=selection") "selection.png")
      (define named (add-layer image "other.png" "selection"))
      (save (blur "subject=selection") "named.png")
      (gimp-image-remove-layer image named)
      (gimp-layer-add-mask layer (car (gimp-layer-create-mask layer ADD-MASK-SELECTION)))
      (gimp-selection-none image)
      (save (blur "subject=layer-mask") "layer-mask.png")
      (gimp-layer-remove-mask layer MASK-DISCARD)
      {SELECT}
      (save (blur "subject=selection output=replace") "replaced.png")
      (note "bounds" (cdr (gimp-selection-bounds image)))""")
    expected = by_driver("lens-blur", "--radius=6", "--subject=mask.png")
    for name in ["selection", "layer-mask", "replaced"]:
        assert (saved(f"{name}.png") == expected).all(), name
    assert notes["bounds"] == "(30 20 50 45)"
    assert "Nothing is selected" in notes["no-selection"] and "no mask" in notes["no-mask"]
    # A layer of that name is the subject, and the selection limits the result as usual.
    named = np.asarray(Image.open("named.png"), int)
    assert (named[..., 3] == saved("mask.png")[..., 0]).all()
    other = by_driver("lens-blur", "--radius=6", "--subject=other.png")
    assert (named[20:45, 30:50, :3] == other[20:45, 30:50]).all()


def test_a_fitted_selection_goes_under_the_photograph(gimp, portrait):
    notes = gimp.run(f"""{OPEN} {SELECT}
      (define fitted (car (call plug-in-tally-depth layer "subject=selection")))
      (save fitted "fitted.png")
      (define active (if gimp3? (ids (gimp-image-get-selected-layers image)) (gimp-image-get-active-layer image)))
      (note "in-place" (equal? (list active (layers image)) (list (list layer) (list layer fitted))))""")
    run("depth", "--subject=mask.png", "photo.png", "driver.png")
    fitted = np.asarray(Image.open("fitted.png").convert("LA"), int)
    assert np.abs(fitted[..., 0] - np.asarray(Image.open("driver.png")) / 257).max() <= 1
    assert (fitted[..., 1] == 255).all() and notes["in-place"] == "#t"


def test_stars_on_a_layer_add_up_and_can_be_erased(gimp):
    night = np.full((60, 120, 3), (30, 40, 70), np.uint8)
    night[29:32, [29, 30, 31, 89, 90, 91]] = 255
    write_png("photo.png", night)
    options = "shape=star radius=20 threshold=0.8 gain=20"
    gimp.run(f"""{OPEN}
      (define stars (car (call-in RUN-WITH-LAST-VALS plug-in-tally-splat layer "{options} blend=light")))
      (gimp-image-select-rectangle image CHANNEL-OP-REPLACE 60 0 60 60)
      (gimp-drawable-edit-clear stars)
      (save {FLATTEN} "flat.png")""")
    added = by_driver("splat", *[f"--{word}" for word in options.split()], "--blend=add")
    assert np.abs(added - night)[:, 60:].max() > 30
    assert np.abs(saved("flat.png") - added)[:, :60].max() <= 1
    assert (saved("flat.png") == night)[:, 60:].all()


WIDTH, HEIGHT = 480, 360


@pytest.fixture
def checks():
    pixels = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    pixels[..., 2] = 80 + np.add(*np.mgrid[:HEIGHT, :WIDTH] // 6) % 2 * 150
    write_png("photo.png", pixels)
    return pixels


@pytest.mark.parametrize(
    "call",
    [
        '(gimp-selection-invert image) (ask plug-in-tally-lens-blur "radius=15")',
        '(ask plug-in-tally-lens-blur "radius=15 subject=selection")',
        '(ask plug-in-tally-splat "radius=15 threshold=0.5 blend=light")',
    ],
    ids=["background selected", "subject selected", "light alone"],
)
@pytest.mark.thorough
def test_the_preview_is_what_the_canvas_will_show(gimp, screen, checks, call):
    script = f"""{OPEN}
      (define (ask procedure options) (call-in RUN-INTERACTIVE procedure layer options))
      (gimp-image-select-ellipse image CHANNEL-OP-REPLACE 140 80 200 200)
      (gimp-selection-feather image 20) {call} (save {FLATTEN} "flat.png")"""
    with gimp.started(script, screen.env, window=True):
        preview = Preview(screen, "^(Lens Blur|Stars and Glow)$", (WIDTH, HEIGHT))
        preview.show_actual_size()
        preview.wait_until(lambda now: np.abs(now - checks).mean() > 0.5, "the result")
        screen.xdotool("sleep", 0.5)
        shown = preview.pixels()
        screen.xdotool("key", "alt+o")
    assert np.abs(shown - saved("flat.png")).max() <= 2
    if "lens-blur" in call:
        assert (shown == checks)[135:225, 195:285].all()


def test_handles_and_the_form_keep_in_step(gimp, screen, checks):
    script = f"""{OPEN} (save (car (call-in RUN-INTERACTIVE plug-in-tally-lens-blur layer
      "radius=12 focus-shape=ellipse focus-size=0.15 focus-falloff=0.2")) "out.png")"""
    with gimp.started(script, screen.env, window=True):
        preview = Preview(screen, "^Lens Blur$", (WIDTH, HEIGHT))
        preview.drag((240, 180), (200, 160))  # the cross
        preview.drag((200 + 54, 160), (200 + 108, 160))  # the end of the axis
        preview.drag((200, 160 + 54 + 72), (200, 160 + 54 + 36))  # the outer line
        preview.drag((440, 160), (200 + 208, 160 - 120))  # outside, by 30°
        dragged = screen.options_as_preset("dragged")

        screen.xdotool("key", "alt+n", "key", "Tab", "type", "0.3")  # from Angle to Size
        screen.xdotool("key", "Tab")
        x, y = np.rint(preview.on_screen(200 + 108 * 0.5, 160 + 108 * 0.866) - preview.corner)
        preview.wait_until(
            lambda now: (now[int(y) - 1 : int(y) + 2, int(x) - 1 : int(x) + 2] > 200).all(),
            "the handle to follow the form",
        )
        screen.keep(f"handles-gimp{gimp.version}")
        screen.xdotool("key", "alt+o")
    assert float(dragged["focus-size"]) == 0.15
    assert float(dragged["focus-aspect"]) == pytest.approx(2, abs=0.05)
    assert float(dragged["focus-falloff"]) == pytest.approx(0.1, abs=0.01)
    assert float(dragged["focus-angle"]) == pytest.approx(30, abs=1)
    rows, columns = np.nonzero((saved("out.png") == checks).all(axis=2)[:, :400])
    assert len(rows) == pytest.approx(np.pi * 108 * 216, rel=0.1)
    assert (columns.mean(), rows.mean()) == pytest.approx((200, 160), abs=4)


@pytest.mark.thorough
def test_the_tint_marks_what_stays_sharp_and_a_click_moves_it(gimp, screen, checks):
    script = f"""{OPEN} (save (car (call-in RUN-INTERACTIVE plug-in-tally-lens-blur layer
      "radius=12 focus-shape=band focus-falloff=0.1")) "out.png")"""

    def tinted_rows(pixels):
        tinted = (pixels[..., 0] > 50) & (pixels[..., 1] == 0)
        return np.nonzero(tinted.mean(axis=1) > 0.5)[0] * HEIGHT / len(pixels)

    def tinted_around(row):
        return lambda now: tinted_rows(now).size and abs(tinted_rows(now).mean() - row) < 3

    with gimp.started(script, screen.env, window=True):
        preview = Preview(screen, "^Lens Blur$", (WIDTH, HEIGHT))
        screen.xdotool("key", "alt+u")
        preview.wait_until(tinted_around(180), "the tint")
        screen.click(*map(round, preview.on_screen(60, 80)))
        rows = tinted_rows(preview.wait_until(tinted_around(80), "the tint to move"))
        screen.keep(f"tint-gimp{gimp.version}")
        screen.xdotool("key", "alt+o")
    sharp = np.nonzero((saved("out.png") == checks).all(axis=(1, 2)))[0]
    assert (sharp.min(), sharp.max()) == pytest.approx((80 - 36, 80 + 36), abs=4)
    assert (rows.min(), rows.max()) == pytest.approx((sharp.min(), sharp.max()), abs=6)


@pytest.mark.thorough
def test_the_grounds_handles_lie_where_the_subject_stands(gimp, screen, checks):
    script = f"""{OPEN} (gimp-image-select-rectangle image CHANNEL-OP-REPLACE 40 60 60 230)
      (call-in RUN-INTERACTIVE plug-in-tally-lens-blur layer "subject=selection focus-shape=ground")"""

    def lines_are_around_the_feet(pixels):
        rows = np.nonzero((pixels[..., 1] > 100).mean(axis=1) > 0.9)[0] * HEIGHT / len(pixels)
        return [*rows[:1], *rows[-1:]] == pytest.approx([290 - 36, 290 + 36], abs=6)

    with gimp.started(script, screen.env, window=True):
        preview = Preview(screen, "^Lens Blur$", (WIDTH, HEIGHT))
        assert preview.wait_until(lines_are_around_the_feet, "the handles").size
        screen.xdotool("key", "alt+o")


@pytest.mark.thorough
def test_a_click_refocuses_a_phones_portrait(gimp, screen, checks):
    far_on_the_right = np.uint8(np.mgrid[:HEIGHT, :WIDTH][1] >= WIDTH / 2) * 255
    Path("phone.jpg").write_bytes(gdepth_jpeg(checks, encoded(far_on_the_right, "PNG")))
    script = """(define layer (top (car (ids (if gimp3? (gimp-get-images) (gimp-image-list))))))
      (save (car (call-in RUN-INTERACTIVE plug-in-tally-lens-blur layer "")) "out.png")
      (gimp-image-clean-all (image-of layer))"""
    with gimp.started(script, screen.env, window=True, opening=["phone.jpg"]):
        screen.focus("^Lens Blur$")
        screen.settled_preview(
            lambda now: now[..., 2].mean() > 100 and now[..., 2].std() < 20, "the blur"
        )
        screen.click(520, 300)
        screen.settled_preview(lambda now: now[:, -40:, 2].std() > 30, "the far side in focus")
        screen.xdotool("key", "alt+o")
    blues, original = saved("out.png")[..., 2], saved("phone.jpg")[..., 2]
    assert np.abs(blues - original)[:, 280:].max() <= 4
    assert blues[30:-30, 30:200].std() < original.std() / 5
