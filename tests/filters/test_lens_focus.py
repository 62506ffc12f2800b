"""`lens-blur` without a depth map: soft masks, focus shapes and the mask of what is sharp."""

import numpy as np
import pytest
from oracles.shapes import aperture
from painting import paint, psnr
from programs import photo, read_bands, run, write_tiff

HEIGHT, WIDTH = 120, 160
ROWS, COLUMNS = np.indices((HEIGHT, WIDTH)) + 0.5


def noise(height=HEIGHT, width=WIDTH):
    return np.random.default_rng(3).integers(40, 216, (height, width), np.uint8)


def sharpness(pixels, **options):
    paint("lens-blur", pixels, sharpness="sharpness.tif", **options)
    (band,) = read_bands("sharpness.tif").values()
    return band


def assert_blurs_by(blur, x, y, **options):
    """Among other discs, a lamp's own is brighter or dimmer, but has the same outline."""
    lamp = np.zeros((HEIGHT, WIDTH), np.float32)
    lamp[y, x] = 50
    lit = paint("lens-blur", lamp, blades=3, **options)[y - 14 : y + 15, x - 14 : x + 15] > 0
    expected = aperture(14, blur, blades=3)
    assert lit[expected > 0.7].all() and (lit & (expected == 0)).sum() < 0.1 * lit.sum()


def test_a_floor_in_the_mask_changes_next_to_nothing():
    mask = np.uint8(255 * (np.hypot(ROWS - 60, COLUMNS - 80) < 30))
    pixels = photo(HEIGHT, WIDTH)
    for lens in ({"radius": 12}, {"radius": 12, "depth": np.uint8(100 * (COLUMNS < 40))}):
        clean = paint("lens-blur", pixels, subject=mask, **lens)
        floored = paint("lens-blur", pixels, subject=np.maximum(mask, 1), **lens)
        assert np.mean((clean / 255 - floored / 255) ** 2) < 1e-5
        assert psnr(clean / 255, pixels / 255) < 35


def test_sharpness_falls_steadily_across_a_feather():
    mask = np.clip((130 - COLUMNS) / 100, 0, 1)
    pixels = noise()
    result = paint("lens-blur", pixels, subject=mask, radius=10, linear=False)
    kept = np.diff(np.float32(result), axis=0).std(0) / np.diff(np.float32(pixels), axis=0).std(0)
    assert kept == pytest.approx(mask[0], abs=0.1)


@pytest.mark.parametrize("feather", [2, 10, 30])
def test_a_bright_feathered_subject_leaves_no_halo(feather):
    mask = np.uint8(255 * np.clip((45 - np.hypot(ROWS - 60, COLUMNS - 80)) / feather, 0, 1))
    result = paint("lens-blur", np.uint8(20 + 235 * (mask / 255)), subject=mask, radius=15)
    assert result[mask == 0].max() <= 22


@pytest.mark.checks("lens-blur", "invert-subject")
@pytest.mark.parametrize("white", [np.uint8(255), np.float32(1)])
def test_inverting_swaps_the_mask(white):
    mask = (np.clip(COLUMNS // 16 - 3, 0, 4) / 4 * white).astype(white.dtype)
    swapped = paint("lens-blur", noise(), subject=white - mask, invert_subject=True, radius=5)
    assert (swapped == paint("lens-blur", noise(), subject=mask, radius=5)).all()
    assert (swapped == noise())[mask == white].all()


@pytest.mark.checks("lens-blur", "focus-shape=band focus-position focus-size focus-falloff")
@pytest.mark.parametrize("y, radius", [(79, 12 * 19.5 / 36), (20, -12 * 15.5 / 36), (104, 12)])
def test_a_bands_blur_grows_to_both_sides(y, radius):
    """It is sharp from row 36 to row 60."""
    band = {"focus_shape": "band", "focus_position": "0.2,0.4"}
    assert_blurs_by(radius, 90, y, radius=12, focus_size=0.1, focus_falloff=0.3, **band)


@pytest.mark.checks("lens-blur", "focus-angle sharpness")
@pytest.mark.parametrize("angle", [30, 90, -45])
def test_a_band_turns_counter_clockwise(angle):
    turn = np.radians(angle)
    away = abs((ROWS - 60) * np.cos(turn) + (COLUMNS - 80) * np.sin(turn))
    band = {"focus_shape": "band", "focus_angle": angle, "focus_size": 0.2, "radius": 9}
    unchanged = paint("lens-blur", noise(), **band) == noise()
    assert unchanged[away < 23].all() and unchanged[away > 32].mean() < 0.05
    radii = 9 * np.clip((away - 24) / 36, 0, 1)
    expected = 255 * np.clip((2 - radii) / 1.5, 0, 1)
    assert sharpness(noise(), **band) == pytest.approx(expected, abs=6)


@pytest.mark.checks("lens-blur", "focus-shape=ellipse focus-aspect")
def test_an_ellipse_is_sharp_inside_and_lies_in_front():
    ellipse = {"focus_shape": "ellipse", "focus_size": 0.15, "focus_aspect": 2, "radius": 12}
    assert_blurs_by(-12 * 24.5 / 36, 140, 60, **ellipse)
    assert_blurs_by(-12 * 22.5 / 36, 80, 100, **ellipse)
    inside = np.hypot((COLUMNS - 80) / 36, (ROWS - 60) / 18) < 1
    cut_out = paint("lens-blur", np.float32(inside), focus_falloff=0, **ellipse)
    assert (cut_out == inside).all()


@pytest.mark.checks("lens-blur", "focus-shape=ground")
def test_the_grounds_blur_is_full_at_the_farthest_edge():
    ground = {"focus_shape": "ground", "focus_position": "0.5,0.6", "focus_size": 0, "radius": 16}
    assert_blurs_by(-16 * 51.5 / 72, 80, 20, **ground)
    assert_blurs_by(16 * 30.5 / 72, 80, 102, **ground)


@pytest.mark.parametrize("angle, along, end", [(0, ROWS, 90), (90, COLUMNS, 100), (180, ROWS, 30)])
def test_the_ground_is_sharp_where_the_subject_stands(angle, along, end):
    subject = np.float32((abs(ROWS - 60) < 30) & (abs(COLUMNS - 80) < 20))
    subject[118, 158] = 1  # a speck, which is not its foot
    ground = {"focus_shape": "ground", "focus_angle": angle, "focus_size": 0.05}
    sharp = sharpness(noise(), subject=subject, **ground) == 255
    assert sharp[subject == 1].all()
    assert along[sharp & (subject == 0)].mean() == pytest.approx(end, abs=3)
    assert sharp[abs(along - end) < 5].all()


def test_an_empty_subject_leaves_the_ground_in_the_middle():
    alone = paint("lens-blur", noise(), focus_shape="ground", radius=6)
    assert (
        paint("lens-blur", noise(), focus_shape="ground", radius=6, subject=0 * ROWS) == alone
    ).all()


@pytest.mark.checks("lens-blur", "focus-shape=none")
def test_a_depth_map_overrides_the_shape():
    lens = {"depth": np.uint8(2 * ROWS), "radius": 8}
    plain = paint("lens-blur", noise(), focus_shape="none", **lens)
    assert (paint("lens-blur", noise(), focus_shape="ellipse", **lens) == plain).all()
    assert (sharpness(noise(), focus_shape="none") == 0).all()


def test_sharpness_joins_depth_and_subject():
    subject = np.uint8(np.clip(20 * (30 - ROWS), 0, 255))
    found = sharpness(noise(), depth=np.uint8(255 * (COLUMNS < 50)), subject=subject)
    assert (found == np.where(COLUMNS < 50, 255, subject)).all()


def test_miniature_needs_no_map():
    pixels = noise(300, 200)
    run("lens-blur", "--preset=miniature", write_tiff("in.tif", pixels), "out.tif")
    (result,) = read_bands("out.tif").values()
    assert (result == pixels)[140:160].all() and result[:30].std() < 5 > result[-30:].std()


@pytest.mark.parametrize("shape", ["band", "ellipse", "ground"])
@pytest.mark.parametrize("falloff", [0.02, 0.3])
def test_parts_join(shape, falloff):
    subject = np.clip((25 - np.hypot(ROWS - 50, COLUMNS - 60)) / 8, 0, 1)
    lens = {"focus_shape": shape, "focus_falloff": falloff, "subject": subject, "radius": 7}
    part = paint("lens-blur", noise(), region="70,35,40,45", focus_angle=20, **lens)
    assert (part == paint("lens-blur", noise(), focus_angle=20, **lens)[35:80, 70:110]).all()
