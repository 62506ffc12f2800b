"""`warp`, against pictures that are moved by other means."""

import numpy as np
import pytest
from oracles.light import in_8_bits
from oracles.motion import painted_from_the_back, slid
from painting import paint, psnr
from PIL import Image
from programs import PHOTOS, photo
from scipy import ndimage


def light():
    return np.float32(photo() / 255)


def flat_depth(share):
    return np.full(photo().shape, share * 255, np.uint8)


def square_on_a_wall():
    """Its depth is 1, and the wall's 0."""
    return np.pad(np.ones((14, 16)), [(12, 14), (18, 22)])


def assert_equal_where_known(actual, expected, tolerance=1e-5):
    known = np.isfinite(expected)
    assert known.mean() > 0.5
    assert actual[known] == pytest.approx(expected[known], abs=tolerance)


@pytest.mark.checks("warp", "depth shift focus invert-depth depth-range stereo=off")
@pytest.mark.parametrize(
    "options, share",
    [
        ({"focus": 0.3}, 0.8 - 0.3),
        ({"focus": 0.45, "invert_depth": True}, 0.2 - 0.45),
        ({"focus": 0.1, "depth_range": "180,220"}, 0.6 - 0.1),
    ],
    ids=str,
)
def test_one_depth_slides_right_and_down_by_its_share_of_the_shift(options, share):
    actual = paint("warp", light(), depth=flat_depth(0.8), shift="9,5.5", stereo="off", **options)
    assert_equal_where_known(actual, slid(light(), 9 * share, 5.5 * share))


@pytest.mark.checks("warp", "shift focus-at holes=transparent")
@pytest.mark.parametrize("dx, dy", [(7, 0), (0, 6), (-5, -8)])
@pytest.mark.parametrize("spot, focus", [("3,20", 0), ("20,13", 1)], ids=["wall", "square"])
def test_the_nearer_surface_covers_and_leaves_a_hole(dx, dy, spot, focus):
    depth = square_on_a_wall()
    expected = painted_from_the_back(light(), depth, dx * (depth - focus), dy * (depth - focus))
    options = {"shift": f"{dx},{dy}", "focus_at": spot, "holes": "transparent"}
    actual = paint("warp", light(), depth=depth, **options)
    assert (actual[..., 1] == np.isfinite(expected)).all()
    assert_equal_where_known(actual[..., 0], expected)


@pytest.mark.checks("warp", "holes=fill")
def test_a_hole_is_filled_from_its_farther_side_along_the_shift():
    depth = square_on_a_wall()
    expected = painted_from_the_back(light(), depth, 0 * depth, -6 * depth)
    expected[20:26, 18:34] = light()[26, 18:34]
    actual = paint("warp", light(), depth=depth, shift="0,-6", focus=0, holes="fill")
    assert actual == pytest.approx(expected, abs=1e-5)


@pytest.mark.checks("warp", "stereo=anaglyph stereo=side-by-side")
def test_the_left_eye_sees_near_things_to_the_right_and_through_red():
    colours = np.float32(photo(colour=True) / 255)
    left, right = (
        np.dstack([slid(colours[..., band], dx, 0) for band in range(3)]) for dx in (3, -3)
    )
    options = {"depth": flat_depth(1), "shift": "6,0", "focus": 0}
    pair = paint("warp", colours, stereo="side-by-side", **options)
    assert_equal_where_known(pair, np.hstack([left, right]))
    anaglyph = paint("warp", colours, stereo="anaglyph", **options)
    assert_equal_where_known(anaglyph, np.dstack([left[..., :1], right[..., 1:]]))


@pytest.mark.checks("warp", "flow stretch-maps")
@pytest.mark.parametrize("rows, columns", [(40, 56), (20, 14)])
def test_a_flow_has_y_down_and_is_scaled_as_it_is_stretched(rows, columns):
    flow = np.full((rows, columns, 2), [-1.25, 2.5])
    actual = paint("warp", light(), flow=flow, stretch_maps=rows == 20)
    assert_equal_where_known(actual, slid(light(), -1.25 * 56 / columns, 2.5 * 40 / rows))


@pytest.mark.checks("warp", "linear region")
@pytest.mark.parametrize("linear", [True, False])
def test_neighbours_mix_as_light_or_as_stored(linear):
    pixels = np.random.default_rng(6).integers(0, 256, photo().shape, np.uint8)
    expected = in_8_bits(lambda shares: slid(shares, 3.5, 0), pixels, linear)
    options = {"shift": "7,0", "linear": linear, "region": "20,10,30,15"}
    actual = paint("warp", pixels, depth=flat_depth(1), **options)
    assert actual == pytest.approx(expected[10:25, 20:50], abs=0.501)


@pytest.mark.parametrize("gap, seen", [(0.9, (0.2 + 0.8) / 2), (1.1, 0.8)])
def test_pixels_mix_only_if_their_nearness_is_within_a_pixel(gap, seen):
    """The first pixel lands on the second. With a short flow, depth 1 is 16 pixels nearer than 0."""
    flow, depth = np.array([[[1, 0], [0, 0]]]), np.array([[0, gap / 16]])
    actual = paint("warp", np.float32([[0.2, 0.8]]), flow=flow, depth=depth, depth_range="0,1")
    assert actual[1] == pytest.approx(seen)


@pytest.mark.checks("warp", "flow holes=fill holes=transparent")
def test_gaps_are_filled_or_transparent():
    pixels = np.tile(np.uint8([200, 200, 90, 90, 50, 50, 50, 50, 50, 50, 50, 50]), (3, 1))
    flow = np.zeros((3, 12, 2))
    flow[:, 2:4, 0] = 5
    assert paint("warp", pixels, flow=flow)[1].tolist() == [200, 200, *[50] * 5, 90, 90, 50, 50, 50]
    assert paint("warp", pixels, flow=flow, holes="transparent")[1, :5, 1].tolist() == [
        255,
        255,
        0,
        0,
        255,
    ]


def test_stereo():
    depth = np.indices((40, 56))[0] / 39
    left, right = (paint("warp", photo(), depth=depth, shift=f"{x},0") for x in (4, -4))
    assert (
        paint("warp", photo(), depth=depth, shift="8,0", stereo="side-by-side")
        == np.hstack([left, right])
    ).all()
    assert (
        paint("warp", photo(), depth=depth, shift="8,0", stereo="anaglyph")
        == np.dstack([left, right, right])
    ).all()


def test_the_motorcycle_from_the_other_eye():
    disparity = np.load(PHOTOS / "motorcycle_disp.npz")["arr_0"]
    known = ndimage.distance_transform_edt(
        ~np.isfinite(disparity), return_distances=False, return_indices=True
    )
    left, right = (
        np.asarray(Image.open(PHOTOS / f"motorcycle_{eye}.png")) for eye in ("left", "right")
    )
    seen = paint(
        "warp",
        left,
        depth=disparity[tuple(known)],
        depth_range="0,100",
        focus=0,
        shift="-100,0",
        holes="transparent",
    )
    opaque = seen[..., 3] >= 128
    assert opaque.mean() > 0.8 and psnr(seen[opaque][:, :3] / 255, right[opaque] / 255) >= 27
