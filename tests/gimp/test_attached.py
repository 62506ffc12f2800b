"""output=filter: the plug-ins attach a live filter that holds its maps."""

import json
import re
from pathlib import Path

import numpy as np
import phone_files as phone
import pytest
from PIL import Image
from programs import PHOTOS, TOP, photo, read_bands, run, write_png, write_tiff
from screens import wait_for

PICTURE = np.asarray(Image.open(PHOTOS / "coffee.png").resize((192, 128)))
RAMP = np.uint8(np.indices((128, 192))[1] * 1.3)
START = """(define (start file)
    (let* ((image (open file)) (layer (top image)))
      (for-each (lambda (map) (gimp-item-set-visible (add-layer image (string-append map ".png") map) FALSE))
                '("ramp" "small" "colours" "dot"))
      layer))
  (define (select layer) (gimp-image-select-ellipse (image-of layer) CHANNEL-OP-REPLACE 60 20 80 90))"""


@pytest.fixture(autouse=True)
def pictures(in_scratch_folder):
    write_png("a.png", PICTURE)
    write_png("ramp.png", RAMP)
    write_png("small.png", RAMP[::4, ::-4])
    write_png("colours.png", photo(128, 192, colour=True))
    write_png("dot.png", photo(5, 7))


@pytest.fixture
def gimp3(gimp):
    if gimp.version == 2:
        pytest.skip("GIMP 2.10 has no live filters")
    return gimp


def pixels(name):
    return np.asarray(Image.open(name).convert("RGBA"), int)


def warnings_in(report):
    return " ".join(json.loads(report)["warnings"])


def test_the_filter_shows_the_bytes_of_the_layer(gimp3):
    Path("phone.jpg").write_bytes(
        phone.apple_jpeg(
            PICTURE, [(phone.cut_out(), phone.MATTE), (phone.slope(), phone.DISPARITY)]
        )
    )
    own = Path("phone.jpg").resolve()
    mask = """(select layer) (gimp-layer-add-mask layer (car (gimp-layer-create-mask layer ADD-MASK-SELECTION)))
      (gimp-selection-none (image-of layer))"""
    cases = [
        (
            "",
            "lens-blur",
            "radius=6.3 depth=ramp focus-at=150,40 blades=5 highlights=3 hidden=colours",
        ),
        (
            "(gimp-layer-set-offsets layer -7 12)",
            "lens-blur",
            "radius=5 depth=small invert-depth=on",
        ),
        ("(select layer)", "lens-blur", "radius=7 subject=selection"),
        (mask, "lens-blur", "subject=layer-mask focus-shape=ground focus-position=0.5,0.5"),
        ("", "lens-blur", f"radius=5 depth={own} subject={own}"),
        ("", "splat", "preset=star-glare size-map=ramp angle-map=colours method=scatter"),
        ("", "splat", "kernel=dot"),
        ("", "warp", "depth=ramp shift=9,-2.5 stereo=anaglyph"),
        ("", "texture", "features=entropy window=5 channel=red mask=ramp"),
    ]
    script = "".join(
        f"""(let ((layer (start "a.png"))) {setup}
          (let ((plain (car (call plug-in-tally-{name} layer "{options}"))))
            (save-shown plain "layer-{index}.png")
            (gimp-image-remove-layer (image-of layer) plain))
          (let ((result (call plug-in-tally-{name} layer "{options} output=filter")))
            (note {index} (cadr result))
            (note "state-{index}" (list (= layer (car result)) (length (filters layer)) (length (layers (image-of layer)))
                                        (car (gimp-selection-is-empty (image-of layer))))))
          (save-shown layer "filter-{index}.png"))"""
        for index, (setup, name, options) in enumerate(cases)
    )
    notes = gimp3.run(START + script)
    for index, (setup, _, options) in enumerate(cases):
        assert "live filter" not in warnings_in(notes[str(index)])
        assert notes[f"state-{index}"] == f"(#t 1 5 {int(setup != '(select layer)')})", options
        live, plain = pixels(f"filter-{index}.png"), pixels(f"layer-{index}.png")
        assert (live == plain).all() and (live[..., :3] != PICTURE).any(), options


def test_a_portrait_is_refocused_after_saving_without_its_depth_layer(gimp3):
    gimp3.run(f"""{START} (define layer (start "a.png")) (define image (image-of layer))
      (call plug-in-tally-lens-blur layer "radius=6 depth=ramp focus=0.9 output=filter")
      (for-each (lambda (map) (gimp-image-remove-layer image map)) (cdr (layers image)))
      (select layer)
      (gimp-file-save RUN-NONINTERACTIVE image (in-folder "portrait.xcf"))""")
    gimp3.run(f"""{START} (define image (open "portrait.xcf")) (define layer (top image))
      (gimp-file-save RUN-NONINTERACTIVE image (in-folder "reopened.png"))
      (gimp-selection-none image)
      (gimp-drawable-filter-configure (car (filters layer)) LAYER-MODE-REPLACE 1.0 #:focus 0.1)
      (gimp-drawable-append-filter layer (car (filters layer)))
      (gimp-file-save RUN-NONINTERACTIVE image (in-folder "refocused.png"))""")
    for name, focus in [("reopened.png", 0.9), ("refocused.png", 0.1)]:
        run("lens-blur", "--radius=6", "--depth=ramp.png", f"--focus={focus}", "a.png", "right.png")
        assert (pixels(name) == pixels("right.png")).all(), name


def test_a_selection_limits_the_filter_as_it_does_the_layer(gimp3):
    notes = gimp3.run(f"""{START}
      (define (flat image name output)
        (gimp-file-save RUN-NONINTERACTIVE image (in-folder (string-append name "-" output ".png"))))
      (for-each (lambda (output)
          (let* ((layer (start "a.png")) (image (image-of layer)))
            (gimp-image-resize image 220 150 20 10)
            (gimp-image-select-rectangle image CHANNEL-OP-REPLACE 60 20 80 90)
            (call plug-in-tally-lens-blur layer (string-append "radius=9 depth=ramp output=" output))
            (note output (length (filters layer)))
            (flat image "selected" output)
            (gimp-selection-none image)
            (gimp-file-save RUN-NONINTERACTIVE image (in-folder "kept.xcf"))
            (flat (open "kept.xcf") "reopened" output)))
        '("layer" "filter"))""")
    assert notes["filter"] == "1"
    for name in ["selected", "reopened"]:
        live, plain = (pixels(f"{name}-{output}.png") for output in ["filter", "layer"])
        assert (live == plain).all(), name
        assert (live[10:138, 20:50, :3] == PICTURE[:, :30]).all()


def test_light_alone_is_added_and_deep_maps_keep_their_bits(gimp3):
    write_tiff("deep.tif", np.uint16(PICTURE) * 250, "PHOTOMETRIC=RGB")
    gimp3.run(f"""{START}
      (define (flat layer file)
        (gimp-file-save RUN-NONINTERACTIVE (image-of layer) (in-folder file)))
      (for-each (lambda (output)
          (let ((lit (start "a.png")) (deep (start "deep.tif")) (option (string-append " output=" output)))
            (call plug-in-tally-splat lit (string-append "preset=glow blend=light" option))
            (flat lit (string-append "lit-" output ".png"))
            (call plug-in-tally-lens-blur deep (string-append "radius=5 depth=ramp" option))
            (flat deep (string-append "deep-" output ".png"))))
        '("layer" "filter"))""")
    assert np.abs(pixels("lit-filter.png") - pixels("lit-layer.png")).max() <= 1
    assert (pixels("lit-filter.png")[..., :3] > PICTURE).any()
    live, plain = (read_bands(f"deep-{output}.png") for output in ["filter", "layer"])
    assert all(
        (a == b).all() and a.max() > 255 for a, b in zip(live.values(), plain.values(), strict=True)
    )


def test_what_has_no_live_form_is_a_layer_and_says_why(gimp3):
    write_png("noise.png", np.random.default_rng(1).integers(0, 256, (1700, 2550, 3), np.uint8))
    cases = {
        "features=contrast,": ("", 'texture layer "'),
        "step=2": ("", 'texture layer "features=mean step=2'),
        "channel=all": ("", 'texture layer "features=mean channel=all'),
        "raw=on": ("", 'texture layer "features=mean raw=on'),
        "stereo=side-by-side": ("", 'warp layer "depth=ramp stereo=side-by-side'),
        "too large": (
            '(add-layer image "noise.png" "noise") (gimp-layer-set-offsets (car (last-pair (layers image))) 1 1)',
            'warp layer "depth=noise',
        ),
        "locked": ("(gimp-item-set-lock-content layer TRUE)", 'splat layer "'),
        "treat the selection": (
            "(gimp-item-set-lock-content layer FALSE) (select layer)",
            'lens-blur layer "',
        ),
    }
    script = "".join(
        f"""{setup} (let ((result (call plug-in-tally-{call} output=filter")))
          (note {index} (cadr result)) (note "apart-{index}" (not (memv (car result) (list layer -1)))))"""
        for index, (setup, call) in enumerate(cases.values())
    )
    notes = gimp3.run(f"""{START} (define layer (start "a.png")) (define image (image-of layer))
      (note "wrong" (failure (lambda () (call plug-in-tally-warp layer "depth=dot output=filter"))))
      {script} (note "filters" (length (filters layer)))""")
    for index, cause in enumerate(cases):
        assert cause in warnings_in(notes[str(index)]) and notes[f"apart-{index}"] == "#t"
    assert Path("gimp.log").read_text().count("is a layer, not a live filter") == len(cases)
    assert "another shape" in notes["wrong"] and notes["filters"] == "0"


def test_without_the_module_there_is_a_layer(gimp):
    notes = gimp.run(
        """(define image (open "a.png")) (define layer (top image))
      (note "asked" (cadr (call plug-in-tally-splat layer "output=filter")))
      (note "unasked" (cadr (call-in RUN-WITH-LAST-VALS plug-in-tally-lens-blur layer "")))
      (note "none" (failure (lambda () (call plug-in-tally-lines layer "output=filter"))))
      (note "count" (length (layers image)))""",
        {"GEGL_PATH": str(gimp.profile / "gegl")},
    )
    assert {2: "need GIMP 3", 3: "tally.so"}[gimp.version] in warnings_in(notes["asked"])
    assert (
        warnings_in(notes["unasked"]) == "" and "not installed" not in Path("gimp.log").read_text()
    )
    assert "has no live filter" in notes["none"] and notes["count"] == "3"


def test_the_guides_calls_make_what_it_says(gimp3):
    guide = (TOP / "docs" / "guide" / "live-filters.md").read_text()
    write_png("depth.png", RAMP)
    calls = "\n".join(re.findall("```scheme\n(.*?)```", guide, re.S))
    gimp3.run(f"""(define image (open "a.png")) (define layer (top image)) {calls}
      (for-each save-shown (layers (open "portrait.xcf")) '("stars.png" "portrait.png"))""")
    stars = "splat --shape=star --radius=30 --threshold=0.8 --gain=28 --blend=add"
    portrait = "lens-blur --preset=portrait --focus-at=80,60 --depth=depth.png"
    for name, command in [("stars.png", stars), ("portrait.png", portrait)]:
        run(*command.split(), "a.png", "right.png")
        assert (pixels(name) == pixels("right.png")).all(), name


def test_the_dialog_offers_the_filter_first_and_remembers_another_choice(gimp3, screen):
    script = f"""{START} (define layer (start "a.png")) (define image (image-of layer))
      (gimp-display-new image)
      (define (state) (list (length (filters layer)) (length (layers image)) (car (gimp-selection-is-empty image))))
      (define (blur mode options) (call-in mode plug-in-tally-lens-blur layer options))
      (select layer)
      (blur RUN-INTERACTIVE "") (note "attached" (state))
      (pause "attached")
      (let wait ((tries 900))
        (if (and (> tries 0) (pair? (filters layer))) (begin (usleep 100000) (wait (- tries 1)))))
      (note "undone" (state))
      (blur RUN-WITH-LAST-VALS "") (note "repeated" (state))
      (call-in RUN-INTERACTIVE plug-in-tally-warp layer "depth=ramp output=layer")
      (call-in RUN-WITH-LAST-VALS plug-in-tally-warp layer "") (note "layers" (state))
      (gimp-image-clean-all image)"""
    with gimp3.started(script, screen.env, window=True) as notes:
        screen.focus("^Lens Blur$")
        # The selection rules a live filter out, until it is the Subject.
        screen.xdotool("key", "alt+b", "key", "Down", "sleep", 0.5)
        screen.keep("live-output")
        screen.xdotool("key", "alt+o")
        wait_for(Path("attached.reached").exists, "the filter")
        screen.focus("[0-9]+ layer")
        screen.xdotool("key", "ctrl+z")
        Path("attached.passed").touch()
        screen.focus("^Warp$")
        screen.xdotool("key", "alt+o")
    steps = [notes[step] for step in ["attached", "undone", "repeated", "layers"]]
    assert steps == ["(1 5 0)", "(0 5 0)", "(1 5 0)", "(1 7 0)"]
