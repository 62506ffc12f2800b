"""What a file says about itself, beyond what the round trip covers."""

import os
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from oracles.viewer import exiftool, put_tags, shown, tags_of
from PIL import Image, PngImagePlugin
from programs import photo, reports, run, skip_unless_written, write_exr, write_png

TURN = ["straighten", "--angle=2"]
TEXTS = {
    "Title": "Grüße",
    "Creation Time": "2020-01-02",
    "Author": "東京 archive",
    "my notes": "type=a\nb",
}


def png_with(chunks, pixels=None):
    """a.png, with chunks by name."""
    info = PngImagePlugin.PngInfo()
    for name, contents in chunks.items():
        info.add(name.encode(), contents)
    Image.fromarray(photo(colour=True) if pixels is None else pixels).save("a.png", pnginfo=info)


def insert_chunk(name, contents, before):
    """Pillow writes only the chunks that it knows, and only before the pixels."""
    whole, chunk = Path("a.png").read_bytes(), name + contents
    at = whole.index(before) - 4
    framed = struct.pack(">I", len(contents)) + chunk + struct.pack(">I", zlib.crc32(chunk))
    Path("a.png").write_bytes(whole[:at] + framed + whole[at:])


def test_png_text_stays_text():
    info = PngImagePlugin.PngInfo()
    for keyword, text in TEXTS.items():
        info.add_text(keyword, text, zip=keyword == "Title")
    Image.fromarray(photo()).save("a.png", pnginfo=info)
    insert_chunk(b"tEXt", b"Comment\0after the pixels", before=b"IEND")
    run(*TURN, "a.png", "b.png")
    assert Image.open("b.png").text.items() >= {**TEXTS, "Comment": "after the pixels"}.items()
    run(*TURN, "a.png", "b.jpg")
    tags = tags_of("b.jpg")["b.jpg"]
    assert (tags["XMP:Title"], tags["XMP:Creator"]) == (TEXTS["Title"], TEXTS["Author"])
    assert "my notes: type=a\nb" in tags["XMP:Text"]
    assert "holds no EXIF" in run(*TURN, "a.png", "b.pgm").stderr


def test_exif_after_a_pngs_pixels_turns_it():
    exif = Image.Exif()
    exif[0x0112] = 6
    write_png("a.png", photo())
    insert_chunk(b"eXIf", exif.tobytes()[6:], before=b"IEND")
    run("lens-blur", "--radius=0", "a.png", "b.png")
    assert (shown("b.png")[..., 0] == np.rot90(photo(), -1)).all()


def test_a_pngs_gamma_is_kept_and_obeyed():
    board = np.uint8(np.indices((32, 32)).sum(0) % 2 * 255)
    png_with({"gAMA": struct.pack(">I", 100000)}, board)
    for name in ["b.png", "b.tif"]:
        run("splat", "--weights=1,1", "a.png", name)
    assert Image.open("b.png").info["gamma"] == 1
    assert abs(np.asarray(Image.open("b.png"))[9, 9] - 127.5) < 1
    assert abs(shown("b.tif")[9, 9, 0] - 188) <= 1
    png_with({"gAMA": struct.pack(">I", 45455)}, board)
    run("splat", "--weights=1,1", "a.png", "b.tif")
    assert (
        Image.open("b.tif").getpixel((9, 9)) == 188
        and "icc_profile" not in Image.open("b.tif").info
    )


def test_colour_codes_become_a_profile_or_a_warning():
    p3_of_srgb_red = np.full((8, 8, 3), [234, 51, 35], np.uint8)
    write_png("a.png", p3_of_srgb_red)
    insert_chunk(b"cICP", bytes([12, 13, 0, 1]), before=b"IDAT")
    run("lens-blur", "a.png", "b.tif")
    assert np.abs(shown("b.tif")[4, 4] - [255, 0, 0]).max() <= 2
    write_png("a.png", p3_of_srgb_red)
    insert_chunk(b"cICP", bytes([9, 16, 0, 1]), before=b"IDAT")
    assert "HDR" in run("lens-blur", "a.png", "b.tif").stderr


@pytest.mark.parametrize("big", [False, True])
def test_each_page_keeps_its_tags(big):
    with tifffile.TiffWriter("a.tif", bigtiff=big) as file:
        for page in range(3):
            tags = [(315, "s", 0, f"Desk {page}"), (33432, "s", 0, "CC0"), (297, "H", 2, (page, 3))]
            file.write(photo(), description=f"Page {page}", metadata=None, extratags=tags)
    run(*TURN, "a.tif", "b.tif")
    with tifffile.TiffFile("b.tif") as file:
        said = [[page.tags[tag].value for tag in (270, 315, 33432, 297)] for page in file.pages]
    assert said == [[f"Page {page}", f"Desk {page}", "CC0", (page, 3)] for page in range(3)]


@pytest.mark.parametrize("kind", [{}, {"ome": True}, {"imagej": True}])
def test_a_description_of_the_old_layout_does_not_mislead(kind):
    tifffile.imwrite("a.tif", np.stack([photo(), ~photo()]), **kind)
    run(*TURN, "--canvas=grow", "a.tif", "b.tif")
    pages = [page.asarray() for page in tifffile.TiffFile("b.tif").pages]
    assert pages[0].shape > photo().shape and np.array_equal(tifffile.imread("b.tif"), pages)


def test_an_exrs_owner_is_kept():
    write_exr("plain.exr", {"Y": np.float32(photo()) / 255})
    subprocess.run(["exrstdattr", "-owner", "Studio 7", "plain.exr", "a.exr"], check=True)
    run("lens-blur", "a.exr", "b.tif")
    assert tags_of("b.tif")["b.tif"]["XMP:Rights"] == "Studio 7"


def test_a_turned_picture_swaps_its_resolutions():
    Image.fromarray(photo()).save("a.tif", dpi=(204, 98), tiffinfo={274: 6})
    run("lens-blur", "a.tif", "b.png")
    assert np.round(Image.open("b.png").info["dpi"]).tolist() == [98, 204]


def test_a_comment_and_latin_1_iptc_reach_other_formats():
    Image.fromarray(photo()).save("a.jpg")
    put_tags(["a.jpg"], {"Comment": "Roll 12", "IPTC:City": "Köln", "IPTC:Keywords": "river"})
    assert b"K\xf6ln" in Path("a.jpg").read_bytes()
    for name in ["b.jpg", "b.png"]:
        run(*TURN, "a.jpg", name)
    jpeg, png = tags_of("b.jpg", "b.png").values()
    assert (jpeg["File:Comment"], jpeg["IPTC:City"]) == ("Roll 12", "Köln")
    assert (png["PNG:Comment"], png["XMP:City"], png["XMP:Subject"]) == ("Roll 12", "Köln", "river")


def test_pictures_inside_the_xmp_are_dropped():
    Image.fromarray(photo()).save("a.jpg")
    put_tags(
        ["a.jpg"],
        {"XMP-GDepth:Format": "RangeInverse", "XMP-xmp:ThumbnailWidth": 9, "XMP:Rating": 2},
    )
    run("lens-blur", "a.jpg", "b.jpg")
    assert {key for key in tags_of("b.jpg")["b.jpg"] if key.startswith("XMP:")} == {
        "XMP:XMPToolkit",
        "XMP:Rating",
        "XMP:Result",
    }


def test_xmp_too_long_for_a_jpeg_keeps_the_credits():
    write_png("a.png", photo())
    put_tags(["a.png"], {"XMP-photoshop:History": "step; " * 15000, "XMP:Rights": "CC0"})
    assert "too long" in run("lens-blur", "a.png", "b.jpg").stderr
    assert tags_of("b.jpg")["b.jpg"]["XMP:Rights"] == "CC0"


def test_tags_are_kept_under_any_name_and_locale():
    name = os.fsdecode(b"caf\xe9.jpg")
    Image.fromarray(photo()).save("a.jpg")
    put_tags(["a.jpg"], {"EXIF:Artist": "Archive 7"})
    os.rename("a.jpg", name)
    os.mkdir("é")
    run("lens-blur", name, "é/b.jpg", env={"LC_ALL": "C"})
    assert exiftool("-s3", "-Artist", "é/b.jpg") == b"Archive 7\n"


@pytest.mark.parametrize("name", "b.png b.jpg b.tif b.webp b.jp2 b.avif b.svg b.mvg".split())
def test_a_marked_result_is_replaced_without_a_copy(name):
    skip_unless_written(name[2:])
    for pixels in [photo(), photo(60, 70)]:
        reports("lines", write_png("a.png", pixels), name)
    assert sorted(os.listdir()) == ["a.png", name]


@pytest.mark.parametrize("name", ["b.png", "b.tif", "b.jpg", "b.jp2"])
def test_a_drawing_is_marked_too(name):
    for pixels in [photo(), ~photo()]:
        reports("cooccurrence", write_png("a.png", pixels), name)
    assert sorted(os.listdir()) == ["a.png", name]
