"""Formats × orientations × profiles × metadata × filters.

A result is shown as its input was, and says what its input said about itself.
"""

import itertools
import os
from pathlib import Path

import numpy as np
import pytest
from oracles.viewer import exiftool, put_tags, shown, tags_of
from PIL import Image
from programs import run, skip_unless_written
from tone_profiles import gamma_profile

FORMATS = ["jpg", "png", "tif", "webp"]
PROFILES = {"none": None, "wide": gamma_profile(1.8), "linear": gamma_profile(1)}
# Each changes the picture by next to nothing.
FILTERS = {
    "splat": ["--weights=1,2,1"],
    "lens-blur": ["--radius=1"],
    "warp": ["--shift=0,0", "--stretch-maps", "--depth=flat.png"],
    "straighten": ["--angle=0.05", "--canvas=keep"],
    "lines": [],
}
SAID = {
    "EXIF:Artist": "Archive 7",
    "EXIF:Copyright": "CC0",
    "EXIF:Make": "Maker",
    "EXIF:ModifyDate": "2020:01:02 03:04:05",
    "EXIF:DateTimeOriginal": "2019:05:06 07:08:09",
    "EXIF:FNumber": 2.8,
    "EXIF:GPSLatitude": 48.5,
    "XMP:Title": "Grüße, 東京",
    "XMP:Rating": 4,
}
HEADLINE = "Flood in the valley"


def scene():
    """Smooth, and different under every turn and mirror."""
    down, across = np.indices((48, 64))
    return np.uint8(np.dstack([90 + across, 95 + down, 150 - across / 2]))


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """Every format in every orientation. The profiles take turns, unless all are asked for."""
    folder, names = tmp_path_factory.mktemp("inputs"), []
    cases = itertools.product(enumerate(FORMATS), range(1, 9), enumerate(PROFILES))
    for (i, extension), orientation, (j, profile) in cases:
        if (i + orientation) % len(PROFILES) == j or os.environ.get("TALLY_THOROUGH"):
            exif = Image.Exif()
            exif[0x0112] = orientation
            names.append(folder / f"{orientation}-{profile}.{extension}")
            extras = {"icc_profile": PROFILES[profile]} if PROFILES[profile] else {}
            if extension in ("jpg", "webp"):
                extras["quality"] = 98
            Image.fromarray(scene()).save(names[-1], exif=exif, **extras)
    Image.fromarray(scene()).resize((16, 12)).save(folder / "small.jpg")
    put_tags(names, {**SAID, "IPTC:Headline": HEADLINE, "XMP-tiff:Orientation": 1})
    jpegs = [name for name in names if name.suffix == ".jpg"]
    exiftool("-overwrite_original", f"-ThumbnailImage<={folder / 'small.jpg'}", *jpegs)
    return {name: shown(name) for name in names}


def results(name, inputs, extension):
    Image.new("L", (8, 8), 128).save("flat.png")
    run(name, *FILTERS[name], "--batch", *inputs, f"--output={{stem}}.{{ext}}.{extension}")
    return {source: f"{source.name}.{extension}" for source in inputs}


def check_shown_alike(inputs, made):
    for source, result in made.items():
        before, after = inputs[source], shown(result)
        assert before.shape == after.shape, result
        assert np.abs(before - after).mean() < 2, result


def check_tags(made):
    found = tags_of(*made.values())
    for source, result in made.items():
        tags = found[result]
        assert {key: tags.get(key) for key in SAID} == SAID, result
        assert tags.get("EXIF:Orientation", 1) == tags.get("XMP:Orientation", 1) == 1, result
        assert not [key for key in tags if "Thumbnail" in key], result
        if source.suffix != ".webp":  # which has no IPTC
            assert HEADLINE in (tags.get("IPTC:Headline"), tags.get("XMP:Headline")), result


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("name", FILTERS)
def test_round_trip(inputs, name, extension):
    made = results(name, inputs, extension)
    check_shown_alike(inputs, made)
    check_tags(made)


@pytest.mark.parametrize("extension", ["avif", "jp2"])
def test_formats_that_pillow_cannot_tag_are_written_and_read(inputs, extension):
    skip_unless_written(extension)
    some = dict(list(inputs.items())[::5])
    made = results("splat", some, extension)
    check_tags(made)
    if extension == "jp2":  # nothing else here decodes AVIF
        check_shown_alike(some, made)
    again = results("lens-blur", [Path(name) for name in made.values()], "png")
    made = dict(zip(made, again.values(), strict=True))
    check_shown_alike(some, made)
    check_tags(made)


@pytest.mark.parametrize("extension", ["bmp", "ppm"])
def test_formats_with_no_profile_get_srgb(inputs, extension):
    check_shown_alike(inputs, results("splat", inputs, extension))


def test_a_result_is_the_same_on_every_run(inputs):
    inputs = list(inputs)[::7]
    first = {
        name: Path(name).read_bytes()
        for extension in FORMATS
        for name in results("splat", inputs, extension).values()
    }
    for extension in FORMATS:
        results("splat", inputs, extension)
    assert all(Path(name).read_bytes() == contents for name, contents in first.items())
