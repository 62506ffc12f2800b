"""Samples of any type and range, gaps in them, and gaps in typed lists."""

import numpy as np
import pytest
from osgeo import gdal
from programs import photo, read_bands, reports, run, texture, write_png, write_tiff

ROWS, COLUMNS = np.indices((160, 200))
# The light side of the line with θ = 4° and ρ = 90.
STEP = np.clip(COLUMNS * np.cos(np.radians(4)) + ROWS * np.sin(np.radians(4)) - 89.5, 0, 1)
RANGES = [
    ("u2", 1000, 1100),
    ("u2", 0, 4095),
    ("u2", 29000, 29300),
    ("i2", -3000, -200),
    ("i2", -100, 20000),
    ("u4", 100, 5000),
    ("i4", -70000, 70000),
    ("f4", 40, 200),
    ("f4", -0.9, -0.2),
    ("f4", 1e-6, 3e-6),
    ("f8", -4000, 8000),
]
LOWEST = np.finfo(np.float32).min


def found(name, *options):
    (record,) = reports("lines", *options, name)
    return [(line["theta"], line["rho"]) for line in record["lines"]]


def is_the_step(lines):
    return lines == [pytest.approx((4, 90), abs=0.1)]


def test_every_sample_type_has_the_same_line_and_tilt():
    names = [
        write_tiff(f"{i}.tif", (low + STEP * (high - low)).astype(kind))
        for i, (kind, low, high) in enumerate(RANGES)
    ]
    lines, tilts = reports("lines", "--batch", *names), reports("straighten", "--batch", *names)
    assert len(lines) == len(tilts) == len(RANGES)
    for samples, record, tilt in zip(RANGES, lines, tilts, strict=True):
        assert is_the_step([(line["theta"], line["rho"]) for line in record["lines"]]), samples
        assert tilt["measured-angle"] == pytest.approx(-4, abs=0.15), samples


def test_a_lamp_leaves_the_rest_its_contrast():
    pixels = np.float32(0.2 + 0.1 * STEP)
    pixels[20:23, 20:23] = 5000
    assert is_the_step(found(write_tiff("a.tif", pixels)))


def test_typed_thresholds_keep_a_dim_pictures_scale():
    write_tiff("a.tif", np.uint16(np.where(COLUMNS == 30, 4000, 1000)))
    assert found("a.tif", "--edges=bright") == [(0, 30)]
    assert found("a.tif", "--edges=bright", "--threshold=0.05") == [(0, 30)]
    assert found("a.tif", "--edges=bright", "--threshold=0.07") == []
    assert found("a.tif", "--edge-high=0.2") == []


@pytest.mark.parametrize(
    "kind, gap, nodata",
    [("u1", 0, 0), ("i2", -9999, -9999), ("f4", np.nan, None), ("f4", LOWEST, None)],
)
def test_the_outline_of_a_gap_is_no_line(kind, gap, nodata):
    pixels = (100 + 60 * STEP + np.random.default_rng(1).normal(0, 1, STEP.shape)).astype(kind)
    pixels[(ROWS < 30) | (COLUMNS + ROWS // 3 > 200) | ((ROWS % 9 == 0) & (COLUMNS % 7 == 0))] = gap
    assert is_the_step(found(write_tiff("a.tif", pixels, nodata=nodata)))
    assert found("a.tif", "--edges=dark", "--threshold=0.001") == []


def test_a_drawing_on_nodata_has_its_lines():
    assert found(write_tiff("a.tif", np.uint8(COLUMNS == 30) * 255, nodata=0)) == [(0, 30)]


@pytest.mark.parametrize("kind, value", [("f4", 200.5), ("i2", -300), ("u4", 70001)])
def test_the_background_is_the_border_as_stored(kind, value):
    run("straighten", "--angle=20", write_tiff("a.tif", np.full((40, 40), value, kind)), "b.tif")
    assert read_bands("b.tif")[0][0, 0] == value


def measured(name, **options):
    return ~np.isnan(texture(name, channel=1, features="mean", window=5, **options)["mean"])


def test_floats_near_nodata_are_masked_as_in_gdal():
    pixels = np.float32(photo())
    pixels[20, 10:30] = np.float32(-9999) + np.spacing(np.float32(9999)) * np.arange(-10, 10)
    dataset = gdal.Open(write_tiff("a.tif", pixels, nodata=-9999))
    valid = dataset.GetRasterBand(1).GetMaskBand().ReadAsArray() > 0
    assert 1 < (~valid).sum() < 20 and (measured("a.tif") == valid).all()


@pytest.mark.parametrize("kind", ["f4", "f8"])
def test_the_lowest_float_may_be_typed_with_six_digits(kind):
    pixels = photo().astype(kind)
    pixels[:, :20] = LOWEST
    assert (measured(write_tiff("a.tif", pixels), nodata="-3.40282e+38") == (pixels > LOWEST)).all()


def test_alpha_masks_only_where_gdal_lets_it():
    pixels = np.dstack([photo(colour=True) | 1, np.full((40, 56), 255, np.uint8)])
    pixels[:, :20, 3] = pixels[:10, :, 0] = 0
    rgba = ["PHOTOMETRIC=RGB", "ALPHA=YES"]
    assert (measured(write_tiff("a.tif", pixels, *rgba)) == (pixels[..., 3] > 0)).all()
    assert measured("a.tif", nodata="none").all()
    assert (measured(write_tiff("b.tif", pixels, *rgba, nodata=0)) == (pixels[..., 0] > 0)).all()
    assert measured("b.tif", nodata="none").all()


@pytest.mark.parametrize(
    "name, flag",
    [
        ("splat", "--weights=1,,1;1,,1"),
        ("splat", "--weights=1,1,;1,1,"),
        ("splat", "--weights=1\t\t1\n1\t\t1"),
        ("splat", "--weights=1,1;;1,1"),
        ("texture", "--features=contrast,,entropy"),
        ("texture", "--channel=,1"),
        ("texture", "--angles=0, ,90"),
        ("texture", "--offsets=1,0;;0,1"),
    ],
)
def test_an_empty_item_is_refused(name, flag):
    assert "is empty" in run(name, flag, write_png("a.png", photo()), "b.tif", status=2).stderr


def test_weights_may_be_laid_out_loosely():
    write_png("a.png", photo())
    results = []
    for weights in ["1,2;3,4", " 1   2\n\n3   4\n", "1, 2;\n3, 4;", "1\t2\r\n3\t4"]:
        run("splat", f"--weights={weights}", "a.png", "b.tif")
        results.append(read_bands("b.tif")[0].tobytes())
    assert len(set(results)) == 1
