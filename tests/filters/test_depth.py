"""`depth`, and how `lens-blur` and `warp` read a depth map: refined, as distances, or too flat."""

import numpy as np
import pytest
from painting import paint, psnr
from PIL import Image
from programs import PHOTOS, flags, photo, reports, run, write_png, write_tiff
from scipy import ndimage

HEIGHT, WIDTH = 96, 128
ROWS, COLUMNS = np.indices((HEIGHT, WIDTH))
# A wavy outline, which no interpolation of a coarse map finds.
ABOUT_MIDDLE = COLUMNS - 61 + 1j * (ROWS - 47)
LEAF = abs(ABOUT_MIDDLE) < 28 + 3 * np.cos(9 * np.angle(ABOUT_MIDDLE))
TRUTH = np.where(LEAF, 0.8, 0.2)
FILTERS = {"lens-blur": {"radius": 8}, "warp": {"shift": "8,0"}}


def picture(shape=LEAF):
    noise = np.random.default_rng(1).normal(0, 4, (*shape.shape, 3))
    return np.uint8(np.where(shape[..., None], [200, 90, 40], [40, 110, 170]) + noise)


def shrunk(values, factor):
    height, width = values.shape
    return values.reshape(height // factor, factor, width // factor, factor).mean((1, 3))


def as_bytes(shares):
    return np.uint8(np.rint(255 * shares))


def made(pixels, **options):
    result = paint("depth", pixels, **options)
    assert result.dtype == np.uint16
    return result / 65535


def astray(result, truth=TRUTH):
    return (abs(result - truth) > 0.15).sum()


def strokes(*dabs):
    """Floats, NaN where nothing is painted, from (x, y, value)."""
    painted = np.full(LEAF.shape, np.nan)
    for x, y, value in dabs:
        painted[y - 1 : y + 2, x - 1 : x + 2] = value
    return painted


def call(name, **options):
    files = {k: write_tiff(f"{k}.tif", v) for k, v in options.items() if isinstance(v, np.ndarray)}
    return [name, *flags({**options, **files}), write_png("in.png", picture()), "out.tif"]


def warnings(name, **options):
    (record,) = reports(*call(name, **options))
    return record["warnings"]


@pytest.mark.checks("depth", "depth depth-kind=nearness")
@pytest.mark.parametrize("factor", [2, 4, 8])
def test_a_coarse_map_takes_the_pictures_edges_and_keeps_its_values(factor):
    coarse = as_bytes(shrunk(TRUTH, factor))
    result = made(picture(), depth=coarse, depth_kind="nearness")
    assert astray(result) < astray(ndimage.zoom(coarse / 255, factor, order=1)) / 10
    assert [result[47, 61], result[5, 5]] == pytest.approx([0.8, 0.2], abs=1e-3)


def test_a_phones_map_may_be_a_pixel_or_two_astray():
    bank = np.indices((60, 2560))[0] >= 30
    result = made(picture(bank), depth=as_bytes(np.float32(bank[::5, ::5][[0, *range(11)]])))
    assert astray(result, bank) == 0


def test_a_slope_does_not_take_the_pictures_pattern():
    slope = (ROWS + 0.5) / HEIGHT
    result = made(photo(HEIGHT, WIDTH, colour=True), depth=as_bytes(shrunk(slope, 4)))
    assert abs(result - slope)[8:-8].max() < 0.05


def test_the_real_motorcycle():
    disparity = np.load(PHOTOS / "motorcycle_disp.npz")["arr_0"][:496, :736]
    holes = ~np.isfinite(disparity)
    nearest = ndimage.distance_transform_edt(holes, return_distances=False, return_indices=True)
    truth = disparity[tuple(nearest)] / 64
    pixels = np.asarray(Image.open(PHOTOS / "motorcycle_left.png"))[:496, :736]
    coarse = as_bytes(shrunk(truth, 8))
    plain = np.asarray(Image.fromarray(coarse).resize((736, 496), Image.BICUBIC)) / 255
    assert psnr(made(pixels, depth=coarse), truth) > psnr(plain, truth) + 1


@pytest.mark.checks("depth", "subject")
def test_a_rough_mask_is_fitted():
    lasso = abs(ABOUT_MIDDLE) < 28
    assert astray(made(picture(), subject=as_bytes(lasso)), LEAF) < astray(1.0 * lasso, LEAF) / 10


@pytest.mark.checks("depth", "reach")
@pytest.mark.parametrize("option", ["depth", "subject"])
@pytest.mark.parametrize("reach, edge", [(1, 66), (16, 60)])
def test_an_outline_moves_only_within_its_reach(option, reach, edge):
    result = made(picture(COLUMNS < 60), reach=reach, **{option: as_bytes(COLUMNS < 66)})
    assert ((result > 0.5) == (edge > COLUMNS)).all()


@pytest.mark.checks("depth", "strokes")
def test_strokes_spread_up_to_the_pictures_edges():
    dabs = [(50, 40, 0.8), (72, 55, 0.8), *[(x, y, 0.2) for x in (15, 110) for y in (15, 80)]]
    assert astray(made(picture(), strokes=strokes(*dabs))) == 0


def test_strokes_on_transparency_make_a_floor():
    layer = np.zeros((HEIGHT, WIDTH, 2), np.uint8)
    for y in (3, 33, 63, 93):
        layer[y, 5:-5] = 2 * y, 255
    result = made(picture(ROWS < 0), strokes=write_png("strokes.png", layer))
    assert result[6:90] == pytest.approx(2 * ROWS[6:90] / 255, abs=0.06)


def test_a_subject_parts_strokes_where_the_picture_has_no_edge():
    options = {"strokes": strokes((10, 48, 1), (100, 48, 0)), "subject": as_bytes(COLUMNS < 30)}
    result = made(picture(ROWS < 0), **options)
    assert result[:, :27].min() > 0.98 and result[:, 33:].max() < 0.02


def test_strokes_correct_a_map():
    wrong = as_bytes(np.where(COLUMNS < 30, 0.5, TRUTH))
    result = made(picture(), depth=wrong, strokes=np.where(COLUMNS < 30, 0.2, np.nan))
    assert astray(result) == 0


def test_holes_in_a_map_are_filled_from_their_own_side():
    holed = np.where((ROWS % 12 < 3) & (COLUMNS % 12 < 3), np.nan, TRUTH)
    assert astray(made(picture(), depth=holed, depth_range="0,1")) < 5


@pytest.mark.checks("depth", "invert-depth depth-range stretch-maps")
@pytest.mark.parametrize(
    "options, near, far",
    [({}, 0.8, 0.2), ({"invert_depth": True}, 0.2, 0.8), ({"depth_range": "51,255"}, 0.75, 0)],
)
def test_the_scale_of_values(options, near, far):
    squeezed = as_bytes(TRUTH[::2, ::8])
    result = made(picture(), depth=squeezed, stretch_maps=True, **options)
    assert [result[47, 61], result[5, 5]] == pytest.approx([near, far], abs=1e-3)
    run(*call("depth", depth=squeezed, **options), status=1)


@pytest.mark.checks("depth", "region")
def test_a_region_is_part_of_the_whole():
    coarse = as_bytes(shrunk(TRUTH, 8))
    part = made(picture(), depth=coarse, region="70,30,40,25")
    assert (part == made(picture(), depth=coarse)[30:55, 70:110]).all()


@pytest.mark.checks("lens-blur warp", "refine-depth=auto refine-depth=on refine-depth=off")
@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize(
    "factor, choice, refined",
    [(1, "auto", False), (1, "on", True), (2, "auto", True), (2, "off", False)],
)
def test_small_maps_are_refined_unless_told_otherwise(name, factor, choice, refined):
    rough = as_bytes(shrunk(ndimage.gaussian_filter(np.roll(TRUTH, 1, 1), 1), factor))
    options = {"depth_range": "0,255", "focus": 0.8, **FILTERS[name]}

    def by(depth, **more):
        return paint(name, picture(), depth=depth, **options, **more) / 255

    plain = ndimage.zoom(np.float32(rough), factor, order=1, grid_mode=True, mode="nearest")
    result, fitted = by(rough, refine_depth=choice), by(255 * made(picture(), depth=rough))
    stretched, true = by(plain), by(255 * TRUTH)
    assert np.mean((result - (fitted if refined else stretched)) ** 2) < 1e-5
    assert np.mean((fitted - true) ** 2) < 0.8 * np.mean((stretched - true) ** 2)


def steps(*values):
    return np.array(values)[COLUMNS * len(values) // WIDTH]


@pytest.mark.checks("depth lens-blur warp", "depth-kind=distance depth-kind=nearness")
@pytest.mark.parametrize("name", [*FILTERS, "depth"])
@pytest.mark.parametrize(
    "distances",
    [
        np.float32([2, 3, 4, 6, 1e10]),
        np.float32([0.2, 0.3, 0.4, 0.6, np.inf]),
        np.uint16([2000, 3000, 4000, 6000, 6000]),
        np.uint8([2, 3, 4, 6, 6]),
    ],
    ids=["Z pass", "infinity", "millimetres", "bytes"],
)
def test_distances_act_by_their_inverse(name, distances):
    """Of 1/z between 1/6 and 1/2, 1/3 is halfway and 1/4 a quarter."""
    pixels, options = photo(HEIGHT, WIDTH), FILTERS.get(name, {})
    file = write_tiff("z.tif", steps(*distances))
    result = paint(name, pixels, depth=file, depth_kind="distance", **options)
    expected = paint(
        name, pixels, depth=steps(1, 0.5, 0.25, 0, 0), depth_kind="nearness", **options
    )
    assert result == pytest.approx(np.float32(expected), abs=1)


@pytest.mark.parametrize("name", [*FILTERS, "depth"])
def test_a_flat_map_is_warned_of_with_the_option_that_helps(name):
    dim, sky = np.uint16(steps(100, 2700)), np.float32(steps(2, 3, 1e10))
    (warning,) = warnings(name, depth=dim)
    assert warning.endswith("Set depth-range to 100,2700")
    (warning,) = warnings(name, depth=sky)
    assert warning.endswith("set depth-kind to distance")
    assert warnings(name, depth=dim, depth_range="100,2700") == []
    assert warnings(name, depth=sky, depth_kind="distance") == []
    assert warnings(name, depth=as_bytes(TRUTH)) == []


def test_doubtful_strokes_are_warned_of():
    (warning,) = warnings("depth", strokes=as_bytes(TRUTH))
    assert "no transparency" in warning
    (warning,) = warnings("depth", strokes=strokes((61, 47, 1)), subject=as_bytes(LEAF))
    assert "one side" in warning


@pytest.mark.parametrize(
    "options, status, message",
    [
        ({}, 2, "something to start from"),
        ({"strokes": strokes()}, 1, "nothing is painted"),
        ({"subject": as_bytes(ROWS < 0)}, 1, "marks nothing"),
        ({"subject": as_bytes(ROWS >= 0)}, 1, "marks the whole picture"),
        ({"depth": 0 * TRUTH, "depth_kind": "distance"}, 1, "holds no distance"),
    ],
)
def test_what_gives_no_map_is_refused(options, status, message):
    assert message in run(*call("depth", **options), status=status).stderr
