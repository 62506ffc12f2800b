"""The same samples give the same result however they were saved."""

from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from PIL import Image
from programs import (
    PHOTOS,
    cooccurrence,
    photo,
    read_bands,
    reports,
    run,
    same_bytes,
    texture,
    write_png,
    write_tiff,
)

PLACE = (500000, 10, 0, 4000000, 0, -10)


@pytest.mark.parametrize(
    "layout",
    [
        "INTERLEAVE=BAND",
        "INTERLEAVE=BAND TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=32 COMPRESS=DEFLATE PREDICTOR=2",
        "BIGTIFF=YES COMPRESS=LZW ENDIANNESS=BIG",
        "NBITS=12",
    ],
)
def test_tiff_layouts(layout):
    bands = np.uint16(photo(colour=True)) * 13
    assert same_bytes(
        texture(write_tiff("a.tif", bands, *layout.split()), channel=2), texture(bands[..., 1])
    )


@pytest.mark.parametrize(
    "name, options",
    [
        ("a.jp2", "-of JP2OpenJPEG -co REVERSIBLE=YES -co QUALITY=100"),
        ("a.vrt", "-of VRT"),
        ("a.TIFF", "-of COG -co BLOCKSIZE=128"),
    ],
)
def test_other_rasters(name, options):
    gdal.Translate(name, write_tiff("plain.tif", photo(200, 200), transform=PLACE), options=options)
    assert same_bytes(texture("plain.tif"), texture(name))
    assert gdal.Open("maps.tif").GetGeoTransform() == PLACE


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
@pytest.mark.parametrize("mode", ["P", "1", "LA"])
def test_pictures_read_as_they_look(mode, name):
    image = Image.fromarray(photo(colour=True)).convert(mode)
    image.save(name)
    if (mode, name) == ("P", "a.tif"):
        # Pillow scales a TIFF's palette by 256, which GDAL before 3.10 reads one step dark.
        image.save("palette.png")
        gdal.Translate(name, "palette.png")
    assert same_bytes(
        texture(name), texture(write_png("shown.png", np.asarray(image.convert("RGB"))))
    )


def test_white_is_zero():
    for pixels in [photo(), np.uint16(photo()) * 200]:
        assert same_bytes(
            texture(write_tiff("a.tif", ~pixels, "PHOTOMETRIC=MINISWHITE")), texture(pixels)
        )


def test_exif_orientation():
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(photo()).save("a.webp", lossless=True, exif=exif.tobytes())
    assert same_bytes(texture("a.webp"), texture(np.rot90(photo(), -1)))


def test_pfm_is_upright():
    pixels = np.float32(photo())
    Path("a.pfm").write_bytes(b"Pf\n56 40\n-1.0\n" + pixels[::-1].astype("<f4").tobytes())
    assert same_bytes(texture("a.pfm"), texture(pixels))


@pytest.mark.parametrize("name", ["labels.png", "labels.tif"])
def test_palette_labels_keep_their_indices(name):
    labels = Image.fromarray(np.uint8(np.indices((40, 56))[1] // 20 * 3)).convert("P")
    labels.putpalette(list(np.random.default_rng(1).integers(0, 256, 768)))
    labels.save(name)
    records = reports("cooccurrence", "--labels", name, write_png("a.png", photo()))
    assert [(record["label"], record["pixels"]) for record in records] == [(3, 800), (6, 640)]


def test_fractional_labels_are_refused():
    write_tiff("labels.tif", np.full((40, 56), 0.5))
    assert (
        "not a whole number"
        in run("cooccurrence", "--labels=labels.tif", write_png("a.png", photo()), status=1).stderr
    )


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tif", "a.webp", "a.pgm"])
@pytest.mark.parametrize("share", [0, 0.01, 0.6])
def test_truncated_files_are_refused(name, share):
    Image.open(PHOTOS / "camera.png").save(name)
    whole = Path(name).read_bytes()
    Path(name).write_bytes(whole[: int(share * len(whole))])
    assert name in run("texture", name, "x.tif", status=1).stderr
    assert [path.name for path in Path().iterdir()] == [name]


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


def test_pages_are_separate():
    pages = [photo(), photo(21, 33)]
    Image.fromarray(pages[0]).save(
        "book.tif", save_all=True, append_images=[Image.fromarray(pages[1])]
    )
    assert [record["page"] for record in reports("texture", "book.tif", "out.tif")] == [1, 2]
    records = reports("cooccurrence", "book.tif", "heat.tif")
    assert Image.open("heat.tif").n_frames == 2
    for index, page in enumerate(pages):
        assert same_bytes(read_bands(f"GTIFF_DIR:{index + 1}:out.tif"), texture(page))
        assert records[index]["features"] == cooccurrence(page)["features"]
    assert "must be a TIFF" in run("texture", "book.tif", "out.png", status=1).stderr


def test_a_vrt_reaches_local_files_only():
    gdal.Translate("a.vrt", write_tiff("plain.tif", photo()), format="VRT")
    text = (
        Path("a.vrt")
        .read_text()
        .replace('relativeToVRT="1">plain.tif', 'relativeToVRT="0">/vsigzip/plain.tif')
    )
    Path("a.vrt").write_text(text)
    assert "local files only" in run("cooccurrence", "a.vrt", status=1).stderr
