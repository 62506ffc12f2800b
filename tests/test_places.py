"""Results lie where their input does, and parts made apart join into the whole."""

import os
import re
import subprocess

import numpy as np
import pytest
from osgeo import gdal
from programs import BUILD, TOP, environment, photo, read_bands, run, texture, write_png, write_tiff

PLACE = (500000, 10, 0, 4000000, 0, -10)


def test_cells_are_centred_on_their_pixels_and_regions_join():
    write_tiff("a.tif", np.uint16(photo()) * 9, transform=PLACE)
    whole = texture("a.tif", step=3)["entropy"]
    assert (whole == texture("a.tif")["entropy"][::3, ::3]).all()
    part = texture("a.tif", step=3, region="10,20,99,11")["entropy"]
    assert (part == whole[7:11, 4:]).all()
    written = gdal.Open("maps.tif")
    assert written.GetGeoTransform() == (500000 + 125 - 15, 30, 0, 4000000 - 215 + 15, 0, -30)
    assert written.GetSpatialRef().GetAuthorityCode(None) == "32633"
    assert np.isnan(written.GetRasterBand(4).GetNoDataValue())
    assert written.GetMetadataItem("range") == f"{9 * int(photo().min())},{9 * int(photo().max())}"


def test_control_points_follow_the_cells():
    points = [
        gdal.GCP(10, 50, 0, 4.5, 8.5),
        gdal.GCP(11, 50, 0, 40.5, 8.5),
        gdal.GCP(10, 49, 0, 4.5, 32.5),
    ]
    gdal.Translate("radar.tif", write_tiff("a.tif", photo()), GCPs=points, outputSRS="EPSG:4326")
    texture("radar.tif", step=4)
    written = gdal.Open("maps.tif")
    assert [(point.GCPPixel, point.GCPLine) for point in written.GetGCPs()] == [
        (1.5, 2.5),
        (10.5, 2.5),
        (1.5, 8.5),
    ]


def test_a_world_file_places_a_png():
    gdal.Translate(
        "a.png", write_tiff("a.tif", photo(), transform=PLACE), options="-co WORLDFILE=YES"
    )
    os.remove("a.png.aux.xml")
    texture("a.png")
    assert gdal.Open("maps.tif").GetGeoTransform() == PLACE


def test_an_accumulator_lies_nowhere():
    run("lines", "--accumulator=votes.tif", write_tiff("a.tif", photo(), transform=PLACE))
    assert gdal.Open("votes.tif").GetGeoTransform(can_return_null=True) is None


@pytest.mark.parametrize("place", [PLACE, None])
@pytest.mark.parametrize("name", ["texture", "lens-blur"])
def test_gdal_joins_the_parts(name, place):
    source = write_tiff("a.tif", photo(), transform=place) if place else write_png("a.png", photo())
    parts = {"left.tif": "0,0,30,40", "top.tif": "30,0,99,11", "rest.tif": "30,11,99,99"}
    for part, region in parts.items():
        run(name, f"--region={region}", source, part)
    run(name, source, "whole.tif")
    joined, whole = gdal.BuildVRT("", list(parts)), gdal.Open("whole.tif")
    assert joined.ReadAsArray().tobytes() == whole.ReadAsArray().tobytes()
    assert joined.GetGeoTransform() == (place or (0, 1, 0, 0, 0, -1))
    assert whole.GetGeoTransform(can_return_null=True) == place
    assert not [file for file in os.listdir() if file.startswith(".")]


def test_the_manuals_recipe_for_gnu_parallel_gives_the_whole():
    scene = (
        np.uint16(np.tile(photo(200, 300), (2, 2)))
        * np.arange(1, 401, dtype=np.uint16)[:, None]
        // 9
    )
    write_tiff("scene.tif", scene, nodata=int(scene[9, 9]), transform=PLACE)
    whole = texture("scene.tif", step=2)
    recipe = re.search(r"```bash\n(.*?)```", (TOP / "docs" / "large-jobs.md").read_text(), re.S)[1]
    smaller = recipe.replace("side=8192 width=40000 height=30000", "side=256 width=600 height=400")
    assert smaller != recipe
    path = {"PATH": f"{BUILD}:{os.environ['PATH']}", "PARALLEL_HOME": os.getcwd()}
    subprocess.run(["bash", "-e", "-c", smaller], env=environment(path), check=True, timeout=300)
    assert len(os.listdir("parts")) == 6
    for made, expected in zip(read_bands("joined.tif").values(), whole.values(), strict=True):
        assert np.array_equal(made, expected, equal_nan=True)
    assert gdal.Open("joined.tif").GetGeoTransform() == gdal.Open("maps.tif").GetGeoTransform()
