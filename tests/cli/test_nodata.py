"""Pixels that GDAL masks are not data, in any filter."""

import numpy as np
import pytest
import tifffile
from osgeo import gdal
from programs import photo, read_bands, run, texture, write_tiff

NODATA_TAG = 42113


def valid_in(name):
    dataset = gdal.Open(name)
    return dataset.GetRasterBand(1).GetMaskBand().ReadAsArray() > 0


def plateau(kind, nodata, height=250):
    surface = np.full((32, 32), height, kind)
    surface[12:20, 12:20] = surface[3, 3] = nodata
    return write_tiff("a.tif", surface, nodata=nodata)


def check_flat(name, nodata, height=250):
    dataset = gdal.Open(name)
    assert dataset.RasterCount == 1
    assert dataset.GetRasterBand(1).GetNoDataValue() == pytest.approx(nodata, nan_ok=True)
    assert np.allclose(dataset.ReadAsArray()[valid_in(name)], height, rtol=1e-4)


@pytest.mark.parametrize(
    "kind, nodata",
    [("uint8", 0), ("uint16", 65535), ("float32", -9999), ("float32", np.nan), ("float64", -1e300)],
)
@pytest.mark.parametrize(
    "call", [["splat", "--weights=1,1,1;1,1,1;1,1,1"], ["lens-blur", "--radius=5"]]
)
def test_a_blur_leaves_holes_as_they_are(call, kind, nodata):
    run(*call, plateau(kind, nodata), "b.tif")
    check_flat("b.tif", nodata)
    assert (valid_in("b.tif") == valid_in("a.tif")).all()


def test_a_warp_takes_holes_along():
    tifffile.imwrite(
        "flow.tif",
        np.full((32, 32, 2), [4, 0], np.float32),
        planarconfig="contig",
        photometric="minisblack",
    )
    run("warp", "--flow=flow.tif", plateau("float32", -9999), "b.tif")
    check_flat("b.tif", -9999)
    assert (valid_in("b.tif")[:, 4:] == valid_in("a.tif")[:, :-4]).all()


@pytest.mark.parametrize("kind, height", [("int16", -20), ("float32", -20), ("int32", 100000001)])
def test_a_turn_makes_nodata_of_the_corners(kind, height):
    run("straighten", "--angle=10", "--canvas=keep", plateau(kind, -9999, height), "b.tif")
    check_flat("b.tif", -9999, height)
    valid = valid_in("b.tif")
    assert not valid[0, 0] and not valid[14:18, 14:18].any() and valid[6:10, 8:24].all()


def test_other_formats_show_nodata_as_transparency():
    run("lens-blur", "--radius=0", plateau("uint8", 0), "b.png")
    assert ((read_bands("b.png")[1] > 0) == valid_in("a.tif")).all()


def test_a_result_does_not_become_nodata_by_chance():
    write_tiff("a.tif", np.uint8(np.indices((8, 8))[1] % 2 * 2 + 99), nodata=100)
    run("splat", "--no-linear", "--weights=1,1", "a.tif", "b.tif")
    assert valid_in("b.tif").all() and np.abs(np.int16(read_bands("b.tif")[0]) - 100).max() == 1


def check_measured_where_valid(name):
    assert not valid_in(name).all()
    assert (np.isfinite(texture(name, channel=1)["contrast"]) == valid_in(name)).all()


def test_nodata_written_with_six_digits():
    values = np.float32(photo())
    values[:, :16] = np.finfo(np.float32).min
    tifffile.imwrite("a.tif", values, extratags=[(NODATA_TAG, "s", 0, "-3.40282e+38")])
    check_measured_where_valid("a.tif")


def test_nodata_for_all_bands_together():
    bands = photo(colour=True) | 1
    bands[:, :16] = bands[:8, 16:, 0] = 0
    dataset = gdal.Open(write_tiff("a.tif", bands), gdal.GA_Update)
    dataset.SetMetadataItem("NODATA_VALUES", "0 0 0")
    del dataset
    check_measured_where_valid("a.tif")
