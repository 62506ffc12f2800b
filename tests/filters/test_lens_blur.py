"""`lens-blur`, against the geometry of a lens."""

import numpy as np
import pytest
from bench import lens_quality
from oracles.light import in_8_bits, spread, stretched
from oracles.shapes import aperture
from painting import blur, lone_pixel, paint, psnr
from programs import TALLY, photo, run


def assert_shows(actual, coverage):
    """That a lone pixel has spread evenly over an aperture, whose rim has 16 steps."""
    assert actual * coverage.sum() / 50 == pytest.approx(coverage, abs=0.08)


@pytest.mark.checks("lens-blur", "radius blades rotation curvature")
@pytest.mark.parametrize(
    "lens",
    [
        {"radius": 11.5},
        {"radius": 18, "blades": 3},
        {"radius": 18, "blades": 5, "rotation": 20},
        {"radius": 18, "blades": 4, "rotation": -10, "curvature": 0.5},
        {"radius": 18, "blades": 3, "curvature": 1},
    ],
    ids=str,
)
def test_a_point_takes_the_apertures_shape(lens):
    assert_shows(paint("lens-blur", lone_pixel(41), **lens), aperture(20, **lens))


@pytest.mark.checks("lens-blur", "depth focus invert-depth sharp-zone depth-range")
@pytest.mark.parametrize(
    "options, defocus",
    [
        ({"focus": 0.3}, 0.8 - 0.3),
        ({"focus": 0.6, "invert_depth": True}, 0.2 - 0.6),
        ({"focus": 0.1, "sharp_zone": 0.25}, 0.8 - 0.1 - 0.25),
        ({"focus": 0.9, "sharp_zone": 0.25, "invert_depth": True}, 0.2 - 0.9 + 0.25),
        ({"depth_range": "180,220", "focus": 1}, 0.6 - 1),
    ],
    ids=str,
)
def test_the_radius_follows_the_distance_from_the_focus(options, defocus):
    """A triangle shows the radius's sign too."""
    depth = np.full((41, 41), 0.8 * 255, np.uint8)
    actual = paint("lens-blur", lone_pixel(41), depth=depth, radius=30, blades=3, **options)
    assert_shows(actual, aperture(20, 30 * defocus, blades=3))


@pytest.mark.checks("lens-blur", "sharp-zone")
def test_the_sharp_zone_is_sharp_on_both_sides():
    depth = np.random.default_rng(5).uniform(0.3, 0.7, photo().shape)
    actual = paint("lens-blur", photo(), depth=depth, depth_range="0,1", focus=0.5, sharp_zone=0.21)
    assert (actual == photo()).all()


@pytest.mark.checks("lens-blur", "focus-at")
def test_the_focus_is_the_depth_at_a_pixel():
    depth = np.full((61, 61), 0.8 * 255, np.uint8)
    depth[2, 57] = 0.4 * 255
    actual = paint("lens-blur", lone_pixel(), depth=depth, radius=30, focus_at="57,2")
    assert_shows(actual, aperture(30, 30 * (0.8 - 0.4)))


@pytest.mark.checks("lens-blur", "highlights")
@pytest.mark.parametrize("radius, gain", [(8, 1 + 6), (0, 1)], ids=["blurred", "sharp"])
def test_highlights_brighten_only_what_is_clipped_and_blurred(radius, gain):
    lamp = lone_pixel(21) / 50
    actual = paint("lens-blur", np.hstack([lamp, 0.7 * lamp]), radius=radius, highlights=6)
    assert [half.sum() for half in np.hsplit(actual, 2)] == pytest.approx([gain, 0.7], rel=1e-3)


@pytest.mark.checks("lens-blur", "snap-edges")
@pytest.mark.parametrize("snap, radii", [(0, [6, 10]), (3, [0, 16])])
def test_a_soft_step_is_snapped_to_the_nearer_side(snap, radii):
    """A lamp on the step, in the third or the fourth column, lights the far side to its radius."""
    step = np.tile(np.r_[np.zeros(19), -3, -6, -10, -13, np.full(27, -16)], (80, 1))
    lamps = [(20, 20), (60, 21)]
    pixels = np.zeros(step.shape)
    pixels[tuple(np.transpose(lamps))] = 50
    actual = blur(pixels, step, snap_edges=snap)
    assert [np.flatnonzero(actual[y]).max() - x for y, x in lamps] == radii


@pytest.mark.checks("lens-blur", "snap-edges")
def test_snapping_keeps_a_subject_sharp_up_to_a_soft_edge():
    depth = np.tile(np.interp(np.arange(56), [24, 31], [0, -14]), (40, 1))
    pixels = np.where(depth > -7, photo() / 255, 0.5)
    assert blur(pixels, depth, snap_edges=4) == pytest.approx(pixels, abs=1e-5)


@pytest.mark.checks("lens-blur", "subject stretch-maps")
@pytest.mark.parametrize("map_shape", [(40, 56), (20, 14)])
def test_the_subject_gives_next_to_no_light_and_lies_over_the_rest(map_shape):
    light = np.float32(photo() / 255)
    stored = np.zeros(map_shape)
    stored[6:9, 4:6], stored[9, 4:6] = 1, 0.4
    subject, disc = stretched(stored, light.shape), aperture(10, 9)
    weight = (1 - subject) ** 64 + (1 - subject) / 4096
    ground = spread(light * weight, disc) / spread(weight, disc)
    actual = paint("lens-blur", light, radius=9, subject=stored, stretch_maps=map_shape == (20, 14))
    assert actual == pytest.approx(subject * light + (1 - subject) * ground, abs=3e-3)


@pytest.mark.checks("lens-blur", "linear region")
@pytest.mark.parametrize("linear", [True, False])
def test_one_depth_is_a_convolution(linear):
    expected = in_8_bits(lambda light: spread(light, aperture(10, 9)), photo(), linear)
    actual = paint("lens-blur", photo(), radius=9, linear=linear, region="20,10,30,15")
    assert actual == pytest.approx(expected[10:25, 20:50], abs=1)


def test_a_flat_colour_under_random_depth():
    flat = np.full((50, 60, 3), [60000, 1234, 7], np.uint16)
    assert (
        paint(
            "lens-blur", flat, depth=np.random.default_rng(2).random((25, 30)), focus=0.3, blades=5
        )
        == flat
    ).all()


def test_energy_is_kept_and_the_radius_has_no_steps():
    discs = np.array(
        [paint("lens-blur", lone_pixel(), radius=radius) for radius in np.arange(3, 6, 0.25)]
    )
    assert discs.sum((1, 2)) == pytest.approx(50, rel=1e-3)
    changes = np.abs(np.diff(discs, axis=0)).sum((1, 2)) / 50
    assert changes.min() > 0.08 and changes.max() < 0.35


def test_blades_turn_over_behind_the_focus():
    front, behind = (
        blur(lone_pixel(), np.full((61, 61), radius), blades=3) for radius in (12, -12)
    )
    assert front[30, 40] > 0 == front[30, 20] and behind == pytest.approx(
        front[::-1, ::-1], abs=1e-3
    )


def test_a_sharp_square_stays_black():
    square = np.pad(np.ones((20, 20)), 30) > 0
    assert (blur(~square, np.where(square, 0, -12))[square] == 0).all()


def test_a_blurred_foreground_spreads_evenly():
    near = np.indices((40, 80))[1] < 40
    row = blur(near, np.where(near, 12, 0))[20]
    assert (row[:27] == 1).all() and (row[53:] == 0).all() and (np.diff(row[28:52]) < 0).all()
    assert (row[39] + row[40]) / 2 == pytest.approx(0.5, abs=0.01)


def test_a_subject_leaves_no_halo():
    subject = np.clip(20 - np.hypot(*(np.indices((90, 90)) - 45)), 0, 4) / 4
    result = paint("lens-blur", np.uint8(20 + 235 * subject), subject=subject, radius=15)
    assert (result[subject == 0] == 20).all() and (result[subject == 1] == 255).all()


def test_a_radius_larger_than_the_image():
    assert np.ptp(paint("lens-blur", photo(12, 12), radius=300)) < 30


@pytest.mark.checks("lens-blur", "depth hidden")
def test_against_an_integral_over_the_lens():
    """A blurred disc in front of a sharp wall, seen from each point of the aperture in turn."""
    wall = np.float32(photo(96, 96) / 255)
    y, x = np.indices(wall.shape)
    views = [
        (u, v)
        for u in np.arange(-8, 8.1, 0.5)
        for v in np.arange(-8, 8.1, 0.5)
        if u * u + v * v <= 64
    ]
    truth = np.mean(
        [np.where(np.hypot(x - 48 - u, y - 48 - v) < 22, 0.9, wall) for u, v in views], axis=0
    )
    disc = np.hypot(x - 48, y - 48) < 22
    shown, radii = np.where(disc, 0.9, wall), 8.0 * disc
    guessed, told = psnr(blur(shown, radii), truth), psnr(blur(shown, radii, hidden=wall), truth)
    assert told > 45 and guessed > 36 > psnr(shown, truth) + 10


def test_three_layers_against_the_mean_of_views_across_the_lens():
    run("--version")  # skips if it is not built
    scene = lens_quality.scenes(seed=1, lamps=0)["Three layers"]
    overall, near_edges = lens_quality.measure(str(TALLY), scene, views=192)
    assert overall > 34 and near_edges > 31


def test_parts_join():
    options = {"depth": photo() / 255, "radius": 9, "focus_at": "5,5"}
    assert (
        paint("lens-blur", photo(), region="20,10,30,15", **options)
        == paint("lens-blur", photo(), **options)[10:25, 20:50]
    ).all()


@pytest.mark.parametrize("radius", [3, 100, 120])
def test_dim_light_survives_beside_the_brightest(radius):
    """The fixed point has to hold both, whether the picture was surveyed or not."""
    pixels = np.full((4, 600), 3e-4, np.float32)
    pixels[:, :150] = 65504
    result = paint("lens-blur", pixels, radius=radius)
    assert result[0, 0] == pytest.approx(65504, rel=1e-6)
    assert result[0, -1] == pytest.approx(3e-4, abs=2**-24)
