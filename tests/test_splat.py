"""`splat`, `lens-blur` and `warp`."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from programs import EMULATED, PHOTOS, flags, photo, read_bands, run, write_png, write_tiff
from scipy import ndimage


def paint(name, pixels, **options):
    """Options that are arrays become files."""
    for option, value in options.items():
        if isinstance(value, np.ndarray):
            options[option] = write_tiff(f"{option}.tif", np.float32(value))
    bands = np.atleast_3d(pixels).shape[2]
    layout = ["PHOTOMETRIC=RGB"] * (bands > 2) + ["ALPHA=YES"] * (bands % 2 == 0)
    run(name, *flags(options), write_tiff("in.tif", pixels, *layout), "out.tif")
    return np.dstack(list(read_bands("out.tif").values())).squeeze()


def blur(pixels, radii, **options):
    """By each pixel's signed radius."""
    return paint(
        "lens-blur",
        np.float32(pixels),
        depth=radii,
        depth_range="-16,16",
        focus=0.5,
        radius=32,
        **options,
    )


def lone_pixel(side=61):
    pixels = np.zeros((side, side), np.float32)
    pixels[side // 2, side // 2] = 50
    return pixels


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


@pytest.mark.parametrize("name", ["splat", "lens-blur"])
def test_alpha_spreads_and_the_colour_stays(name):
    pixels = np.pad(np.full((10, 10, 4), [1, 0, 0, 1], np.float32), [(15, 15), (15, 15), (0, 0)])
    pixels[0, 0] = np.nan
    result = paint(name, pixels, radius=6)
    assert np.isfinite(result).all() and 0 < result[20, 11, 3] < 0.5
    assert np.abs(result[result[..., 3] > 0][:, :3] - [1, 0, 0]).max() < 1e-6


def test_a_radius_larger_than_the_image():
    assert np.ptp(paint("lens-blur", photo(12, 12), radius=300)) < 30


def psnr(a, b):
    return -10 * np.log10(np.mean((a - b) ** 2))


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


@pytest.mark.parametrize("kind", ["int16", "int32"])
@pytest.mark.parametrize("call", ["lens-blur --depth a.png --hidden", "splat --kernel"])
def test_a_picture_of_signed_samples_is_refused(call, kind):
    picture, signed = write_png("a.png", photo()), write_tiff("b.tif", photo().astype(kind))
    message = run(*call.split(), signed, picture, "x.png", status=1).stderr
    assert f"{call.split('--')[-1]}: This filter takes grey or RGB pictures of unsigned" in message


def test_parts_join():
    options = {"depth": photo() / 255, "radius": 9, "focus_at": "5,5"}
    assert (
        paint("lens-blur", photo(), region="20,10,30,15", **options)
        == paint("lens-blur", photo(), **options)[10:25, 20:50]
    ).all()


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


@pytest.mark.parametrize("radius", [3, 100, 120])
def test_dim_light_survives_beside_the_brightest(radius):
    """The fixed point has to hold both, whether the picture was surveyed or not."""
    pixels = np.full((4, 600), 3e-4, np.float32)
    pixels[:, :150] = 65504
    result = paint("lens-blur", pixels, radius=radius)
    assert result[0, 0] == pytest.approx(65504, rel=1e-6)
    assert result[0, -1] == pytest.approx(3e-4, abs=2**-24)
