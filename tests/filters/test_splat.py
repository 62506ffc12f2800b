"""`splat`, and what `lens-blur` and `warp` share with it."""

from pathlib import Path

import numpy as np
import pytest
from oracles import shapes
from oracles.light import from_srgb, spread, stretched
from painting import lone_pixel, paint
from PIL import Image
from programs import EMULATED, photo, run, write_png, write_tiff
from scipy import ndimage


@pytest.mark.parametrize("kind", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize("bands", [1, 4])
def test_nothing_to_do_gives_the_input(kind, bands):
    random = np.random.default_rng(1)
    shape = (30, 40, bands)
    pixels = (
        (
            random.uniform(0.01, 1, shape)
            if kind == "float32"
            else random.integers(1, np.iinfo(kind).max + 1, shape)
        )
        .astype(kind)
        .squeeze()
    )
    depth = random.random((30, 40))
    for name, options in [
        ("splat", {"weights": 1}),
        ("splat", {"radius": 0}),
        ("lens-blur", {"radius": 0, "depth": depth}),
        ("warp", {"shift": "0,0", "depth": depth}),
    ]:
        assert np.abs(paint(name, pixels, **options) - np.float64(pixels)).max() <= (
            2**-23 if kind == "float32" else 0
        ), name


@pytest.mark.checks("splat", "weights normalize border=drop method=auto method=scatter")
@pytest.mark.parametrize("method", ["auto", "scatter"])
def test_ones_through_ones(method):
    sums = paint(
        "splat",
        np.ones((400, 400), np.float32),
        weights="1,1,1;1,1,1;1,1,1",
        normalize=False,
        border="drop",
        method=method,
    )
    along = np.r_[2, np.full(398, 3), 2]
    assert (sums == np.outer(along, along)).all()


@pytest.mark.checks("splat", "method=auto method=scatter")
@pytest.mark.parametrize("method, kernel", [("auto", "gather"), ("scatter", "stamp")])
def test_the_method_chooses_the_gpus_kernel(method, kernel):
    call = ["--weights=1,2", f"--method={method}", "--device=cuda", write_png("a.png", photo())]
    done = run("splat", *call, "b.png", env={**EMULATED, "G_MESSAGES_DEBUG": "all"})
    assert f"Loaded kernel {kernel}" in done.stdout.decode() + done.stderr


@pytest.mark.checks("splat", "weights kernel normalize border=extend")
def test_splat_is_a_convolution():
    kernel = np.array([[1, 2, 0], [-3, 4, 0.5], [0, 0, 7]])
    pixels = np.float32(photo() / 100)
    expected = ndimage.convolve(pixels, kernel / kernel.sum(), mode="nearest")
    assert paint("splat", pixels, weights="1 2 0\r\n-3 4 0.5\r\n0 0 7") == pytest.approx(
        expected, abs=1e-5
    )
    assert paint("splat", lone_pixel(3), kernel=kernel, normalize=False) == pytest.approx(
        50 * kernel, abs=1e-4
    )


@pytest.mark.parametrize("simd", ["baseline", "avx2"])
@pytest.mark.parametrize("bands", [1, 4])
def test_a_kernel_wider_than_the_part_asked_for(bands, simd, monkeypatch):
    monkeypatch.setenv("TALLY_SIMD", simd)
    random = np.random.default_rng(2)
    pixels = np.float32(random.uniform(0.1, 1, (50, 90, bands))).squeeze()
    kernel = random.uniform(-0.2, 1, (61, 61))
    kernel[::7] = kernel[20:30, :40] = 0
    gathered = paint("splat", pixels, kernel=kernel)
    for x, width in [(0, 90), (0, 2), (33, 9), (70, 20)]:
        part = paint("splat", pixels, kernel=kernel, method="scatter", region=f"{x},5,{width},40")
        assert (part == gathered[5:45, x : x + width]).all()


@pytest.mark.checks("splat", "linear")
def test_light_mixes_linearly():
    checks = np.uint8(np.indices((8, 8))[1] % 2 * 255)
    assert paint("splat", checks, weights="1,1")[4, 4] == 188
    assert paint("splat", checks, weights="1,1", linear=False)[4, 4] == 128


def test_glare_and_maps():
    pixels = lone_pixel() + 0.5
    glare = (
        paint("splat", pixels, shape="star", points=4, radius=20, threshold=1, gain=2, blend="add")
        - pixels
    )
    assert glare.sum() == pytest.approx(99, rel=1e-3) and glare[30, 40] > 0 == glare[40, 40]
    turned = paint(
        "splat",
        lone_pixel(),
        shape="streak",
        radius=20,
        angle_map=np.full((61, 61), 0.25),
        size_map=np.full((61, 61), 0.5),
    )
    assert (
        turned.sum() == pytest.approx(50, rel=1e-3)
        and turned[38, 30] > 1
        and turned[43, 30] == turned[30, 35] == 0
    )


@pytest.mark.parametrize(
    "call, status, named",
    [
        ("splat --weights=1,2;3", 2, "ragged"),
        ("splat --weights=1;2\n3;4", 2, "commas or spaces"),
        ("splat --weights=1 --shape=disc", 2, "only one"),
        ("splat --weights=1,-1", 1, "sums to zero"),
        ("lens-blur --depth=wide.png", 1, "90×30 pixels, another shape than the image's 56×40"),
        ("lens-blur --blades=2", 2, "3 or more"),
        ("warp", 2, "depth map"),
        ("warp --flow=a.png", 1, "two bands"),
    ],
)
def test_refusals(call, status, named, tmp_path):
    write_png("wide.png", photo(30, 90))
    assert (
        named in run(*call.split(" "), write_png("a.png", photo()), "x.png", status=status).stderr
    )
    assert not (tmp_path / "x.png").exists()


@pytest.mark.parametrize("name", ["splat", "lens-blur"])
def test_alpha_spreads_and_the_colour_stays(name):
    pixels = np.pad(np.full((10, 10, 4), [1, 0, 0, 1], np.float32), [(15, 15), (15, 15), (0, 0)])
    pixels[0, 0] = np.nan
    result = paint(name, pixels, radius=6)
    assert np.isfinite(result).all() and 0 < result[20, 11, 3] < 0.5
    assert np.abs(result[result[..., 3] > 0][:, :3] - [1, 0, 0]).max() < 1e-6


@pytest.mark.parametrize("kind", ["int16", "int32"])
@pytest.mark.parametrize("call", ["lens-blur --depth a.png --hidden", "splat --kernel"])
def test_a_picture_of_signed_samples_is_refused(call, kind):
    picture, signed = write_png("a.png", photo()), write_tiff("b.tif", photo().astype(kind))
    message = run(*call.split(), signed, picture, "x.png", status=1).stderr
    assert f"{call.split('--')[-1]}: b.tif: This filter takes grey or RGB pictures of" in message


@pytest.mark.parametrize("name", ["a.pgm", "a.pfm"])
def test_netpbm_files_are_upright_and_undated(name):
    pixels = photo() if name == "a.pgm" else np.float32(photo())
    run("splat", "--weights=1", write_tiff("in.tif", pixels), name)
    written = Path(name).read_bytes()
    assert b"#" not in written[: -pixels.nbytes]
    rows = pixels if name == "a.pgm" else pixels[::-1]
    assert written[-pixels.nbytes :] in (rows.tobytes(), rows.byteswap().tobytes())


def test_floats_are_encoded_for_an_8_bit_file():
    run("splat", write_tiff("a.tif", np.full((9, 9), 0.5, np.float32)), "a.png")
    assert Image.open("a.png").getpixel((4, 4)) == 188


@pytest.mark.parametrize("kernel", ["--weights=1,2,0;3,4,2;1,0,7", "--radius=11"])
def test_plain_float_rgba_gathers_what_scattering_gives(kernel):
    random = np.random.default_rng(2)
    pixels = np.float32(random.normal(0.5, 0.5, (37, 301, 4)))
    pixels[random.random(pixels.shape) < 0.02] = 7e4
    pixels[::5, ::7, 1], pixels[::7, ::5, 3], pixels[3, ::9] = np.nan, np.nan, -np.inf
    write_tiff("in.tif", pixels, "PHOTOMETRIC=RGB", "ALPHA=YES")
    results = set()
    for way in ["--method=scatter", "--device=cpu", "--device=cuda"]:
        run("splat", kernel, way, "in.tif", "out.tif", env=EMULATED)
        results.add(Path("out.tif").read_bytes())
    assert len(results) == 1


def test_a_gpu_counts_small_lights_across_a_long_row():
    pixels = np.uint8(255 * (np.random.default_rng(6).random((5, 1100)) < 0.2))
    call = ["--weights=1", "--threshold=0.5", "--light-size=3", write_png("in.png", pixels)]
    run("splat", "--device=cpu", *call, "cpu.png")
    run("splat", "--device=cuda", *call, "gpu.png", env=EMULATED)
    expected = np.array(Image.open("cpu.png"))
    assert len(np.unique(expected[:, 1015:1035])) > 2
    assert (np.array(Image.open("gpu.png")) == expected).all()


def assert_stamps(expected, tolerance, **options):
    """The tolerance is a share of the highest weight."""
    expected = 50 * expected / expected.sum()
    actual = paint("splat", lone_pixel(len(expected)), **options)
    assert actual == pytest.approx(expected, abs=tolerance * expected.max())


@pytest.mark.checks("splat", "shape=disc radius")
@pytest.mark.parametrize("radius", [6.3, 14])
def test_a_disc(radius):
    assert_stamps(shapes.aperture(20, radius), 0.07, shape="disc", radius=radius)


@pytest.mark.checks("splat", "shape=gaussian radius")
@pytest.mark.parametrize("radius", [4, 16.5])
def test_a_gaussian_reaches_three_sigmas(radius):
    bell = shapes.gaussian(int(np.ceil(radius)), radius / 3)
    assert_stamps(np.pad(bell, 3), 0.002, shape="gaussian", radius=radius)


@pytest.mark.parametrize("radius", [0.4, 9, 90, 500])
def test_a_gaussian_blurs_as_scipy_does_up_to_the_brightest_light(radius):
    pixels = np.float32(np.random.default_rng(5).uniform(-0.5, 1, (70, 75, 3)))
    pixels[..., 1] *= 65504
    pixels[..., 2] = 65504
    reach = int(np.ceil(radius))
    expected = ndimage.gaussian_filter(
        np.float64(pixels), (radius / 3, radius / 3, 0), mode="nearest", truncate=3 * reach / radius
    )
    actual = paint("splat", pixels, shape="gaussian", radius=radius)
    assert (np.abs(actual - expected).max((0, 1)) <= [2e-5, 2e-5 * 65504, 1e-9]).all()
    assert (
        paint("splat", pixels, shape="gaussian", radius=radius, method="scatter") == actual
    ).all()


@pytest.mark.checks("splat", "normalize")
def test_a_gaussian_that_is_not_normalized_brightens_colours_but_not_alpha():
    bell = shapes.gaussian(6, 2)
    pixels = np.full((9, 9, 4), 0.5, np.float32)
    actual = paint("splat", pixels, shape="gaussian", radius=6, normalize=False)
    assert actual[..., :3] == pytest.approx(0.5 * bell.sum() / bell.max(), rel=1e-5)
    assert (actual[..., 3] == 0.5).all()


@pytest.mark.checks("splat", "shape=star radius points rotation")
@pytest.mark.parametrize("points, rotation", [(3, 0), (5, 20)])
def test_a_star(points, rotation):
    star = shapes.rays(20, 17, points, rotation, fading=True)
    assert_stamps(star, 0.005, shape="star", radius=17, points=points, rotation=rotation)


@pytest.mark.checks("splat", "shape=streak radius rotation")
def test_a_streak():
    streak = shapes.rays(20, 12.5, 2, -33, fading=False)
    assert_stamps(streak, 0.01, shape="streak", radius=12.5, rotation=-33)


@pytest.mark.checks("splat", "threshold gain blend=replace blend=add border=extend border=drop")
@pytest.mark.parametrize("blend", ["replace", "add"])
@pytest.mark.parametrize("border, outside", [("extend", "nearest"), ("drop", "constant")])
def test_the_light_above_the_threshold_is_stamped(blend, border, outside):
    light = np.float32(photo() / 200)
    stamps = spread(2.5 * np.maximum(light - 0.3, 0), shapes.gaussian(6, 2), outside)
    options = {"threshold": 0.3, "gain": 2.5, "blend": blend, "border": border}
    actual = paint("splat", light, shape="gaussian", radius=6, **options)
    assert actual == pytest.approx(stamps + light * (blend == "add"), abs=1e-3)


@pytest.mark.checks("splat", "kernel")
def test_a_colour_kernel_is_light_and_keeps_its_tint():
    kernel = np.random.default_rng(4).integers(0, [256, 180, 90], (5, 5, 3), np.uint8)
    light = from_srgb(kernel / 255)
    actual = paint("splat", np.dstack([lone_pixel(5)] * 3), kernel=write_png("kernel.png", kernel))
    assert actual == pytest.approx(3 * 50 * light / light.sum(), abs=2e-3)


@pytest.mark.checks("splat", "size-map angle-map stretch-maps")
@pytest.mark.parametrize("map_shape", [(21, 63), (5, 3)])
def test_maps_scale_and_turn_each_pixels_own_stamp(map_shape):
    """The kernel is one weight, 8 pixels to the right, so each lamp moves to one place."""
    sizes, degrees = np.array([1, 0.5, 0.75]), np.array([30, 90, 245])
    size_map, angle_map = (stretched(values[None], map_shape) for values in (sizes, degrees / 360))
    actual = paint(
        "splat",
        np.hstack([lone_pixel(21)] * 3),
        weights="0," * 16 + "1",
        size_map=size_map,
        angle_map=angle_map,
        stretch_maps=map_shape == (5, 3),
    )
    places = 8 * sizes * np.exp(1j * np.radians(degrees))
    assert actual == pytest.approx(50 * np.hstack([shapes.dot(10, at) for at in places]), abs=0.05)


@pytest.mark.checks("splat", "size-map")
@pytest.mark.parametrize("shape, radius", [("disc", 16), ("gaussian", 16), ("gaussian", 32)])
def test_a_round_shape_is_drawn_at_each_size_and_never_turned(shape, radius):
    sizes = np.array([23, 32, 8, 0]) / 32
    size_map = np.repeat(sizes, 71) * np.ones((71, 1))
    lamps = np.hstack([lone_pixel(71)] * len(sizes))
    options = {"shape": shape, "radius": radius, "size_map": size_map}
    actual = paint("splat", lamps, **options)
    assert (paint("splat", lamps, angle_map=size_map, **options) == actual).all()
    *stamps, point = np.hsplit(actual, len(sizes))
    assert point == pytest.approx(lone_pixel(71), abs=1e-4)
    for stamp, own in zip(stamps, radius * sizes[:-1], strict=True):
        reach = int(np.ceil(own))
        if shape == "disc":
            expected, tolerance = shapes.aperture(35, own), 0.07
            assert np.ptp(stamp[expected == expected.max()]) <= stamp.max() / 16
        else:
            expected, tolerance = np.pad(shapes.gaussian(reach, own / 3), 35 - reach), 0.002
        expected = 50 * expected / expected.sum()
        assert stamp == pytest.approx(expected, abs=tolerance * expected.max())


@pytest.mark.parametrize("simd", ["baseline", "avx2"])
@pytest.mark.parametrize("brightest", [1, 6e4])
def test_a_small_kernel_is_exact_at_any_brightness(brightest, simd, monkeypatch):
    monkeypatch.setenv("TALLY_SIMD", simd)
    pixels = np.float32(np.random.default_rng(3).uniform(-1, 1, (70, 500, 3)))
    pixels[66:, 300:] *= brightest
    weights = "0.11,0.3,0.7;0.13,0.9,0.17;0,0.23,0.19"
    scattered = paint("splat", pixels, weights=weights, method="scatter")
    assert (paint("splat", pixels, weights=weights) == scattered).all()


@pytest.mark.checks("splat", "region")
def test_a_region_takes_light_from_around_it():
    light = np.float32(photo() / 255)
    actual = paint("splat", light, shape="gaussian", radius=6, region="20,10,30,15")
    assert actual == pytest.approx(spread(light, shapes.gaussian(6, 2))[10:25, 20:50], abs=1e-3)
