"""Damaged files, full disks and signals end a run quickly, with a message and nothing left over."""

import os
import resource
import signal
import struct
import subprocess
import time
import zlib
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from PIL import Image
from programs import (
    BUILD,
    EMULATED,
    PHOTOS,
    TALLY,
    environment,
    photo,
    png_file,
    reports,
    run,
    write_exr,
    write_png,
    write_tiff,
)

GIGABYTE = 1 << 30


def caps(file_size=GIGABYTE):
    """Limits that turn a runaway into a failure. AddressSanitizer cannot live with one on memory."""
    sanitized = "-fsanitize" in (BUILD / "config.status").read_text()

    def apply():
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))
        if not sanitized:
            resource.setrlimit(resource.RLIMIT_DATA, (GIGABYTE, GIGABYTE))

    return apply


def batch(name, inputs):
    """Each input's error or None, when an earlier output of each is in the way."""
    Path("out").mkdir(exist_ok=True)
    outputs = [Path("out", f"{file}.tif") for file in inputs]
    for output in outputs:
        output.write_text("earlier")
    call = [name, "--threads=2", "--batch", *inputs, "--output=out/{stem}.{ext}.tif"]
    errors = {r["file"]: r["error"] for r in reports(*call, status=1, preexec_fn=caps())}
    assert sorted(Path("out").iterdir()) == sorted(outputs)
    for file, output in zip(inputs, outputs, strict=True):
        assert (output.read_bytes() == b"earlier") == bool(errors[file]), file
    return errors


def sound_files():
    picture = Image.fromarray(photo(120, 160, colour=True))
    for name in ["a.png", "a.jpg", "a.tif", "a.webp", "a.ppm", "a.gif"]:
        picture.save(name)
    picture.save("pages.tif", save_all=True, append_images=[picture])
    write_tiff("tiles.tif", picture, "TILED=YES", "BLOCKXSIZE=32", "BLOCKYSIZE=32", "COMPRESS=LZW")
    gdal.Translate("a.jp2", "a.tif", format="JP2OpenJPEG")
    Path("a.pfm").write_bytes(b"Pf\n56 40\n-1.0\n" + photo().astype("<f4").tobytes())
    write_exr("a.exr", {"Y": np.float32(photo())})
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("name", ["texture", "splat"])
def test_truncated_files_are_refused(name):
    inputs = []
    for file, whole in sound_files().items():
        for share in [0, 1, 30, 60, 95]:
            inputs.append(f"{share}-{file}")
            Path(inputs[-1]).write_bytes(whole[: len(whole) * share // 100])
    assert [file for file, error in batch(name, inputs).items() if not error] == []


@pytest.mark.parametrize("name", ["texture", "splat"])
def test_corrupt_files_are_refused_or_read(name):
    random, inputs = np.random.default_rng(7), []
    for file, whole in sound_files().items():
        for index, reach in enumerate([40, 200, 200, len(whole)]):
            damaged = np.frombuffer(whole, np.uint8).copy()
            damaged[random.integers(8, reach, 3)] = random.integers(0, 256, 3)
            inputs.append(f"{index}-{file}")
            Path(inputs[-1]).write_bytes(damaged.tobytes())
    errors = batch(name, inputs)
    assert errors["3-a.png"], "its checksums tell"


def claiming(side):
    """Small files whose headers claim a square of this side."""
    Path("a.png").write_bytes(png_file(side, side, [8, 2, 0, 0, 0], zlib.compress(bytes(999))))
    Path("laced.png").write_bytes(png_file(side, side, [8, 2, 0, 0, 1], zlib.compress(bytes(999))))
    Path("a.pgm").write_bytes(b"P5 %d %d 255\n" % (side, side) + bytes(999))
    Path("a.pfm").write_bytes(b"Pf\n%d %d\n-1\n" % (side, side) + bytes(999))
    tags = {256: side, 257: side, 258: 8, 259: 8, 262: 1, 273: 122, 277: 1, 278: side, 279: 20}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    Path("a.tif").write_bytes(
        b"II*\0\x08\0\0\0\x09\0" + entries + bytes(4) + zlib.compress(bytes(999)) + bytes(9)
    )
    exr = Path(write_exr("a.exr", {"Y": np.float32(photo())})).read_bytes()
    Path("a.exr").write_bytes(
        exr.replace(struct.pack("<2i", 55, 39), struct.pack("<2i", side - 1, side - 1))
    )
    Image.fromarray(photo()).save("a.jpg")
    jpeg = Path("a.jpg").read_bytes()
    Path("a.jpg").write_bytes(
        jpeg.replace(struct.pack(">2H", 40, 56), struct.pack(">2H", 65000, 65000))
    )
    return sorted(os.listdir())


@pytest.mark.parametrize("side", [60000, 999999, 2**31 - 1])
@pytest.mark.parametrize("name", ["texture", "lines", "lens-blur", "straighten"])
def test_enormous_claims_are_refused(name, side):
    assert all(batch(name, claiming(side)).values())


@pytest.mark.parametrize(
    "call",
    [
        "texture a.png x.tif",
        "texture a.png x.png",
        "lines a.png x.svg",
        "splat a.png x.tif",
        "splat a.png x.jpg",
        "splat a.png x.webp",
        "splat a.png x.ppm",
        "splat a.png x.jp2",
        "splat --memory=8 large.png x.png",
        "straighten a.png x.png",
        "cooccurrence a.png --report x.json",
    ],
)
def test_a_full_disk_harms_nothing(call):
    write_png("a.png", photo(200, 300, colour=True))
    write_png("large.png", np.zeros((2100, 2100), np.uint8))
    earlier = Path(call.split()[-1])
    earlier.write_text("earlier")
    message = run(*call.split(), status=1, preexec_fn=caps(file_size=100)).stderr
    assert "Cannot write" in message and ".tally-" not in message
    assert sorted(os.listdir()) == ["a.png", "large.png", earlier.name]
    assert earlier.read_text() == "earlier"


@pytest.mark.parametrize(
    "names", ["a.jpg x.jpg", "a.jpg x.tif", "a.jpg x.png", "a.jpg x.jp2", "pages.tif x.tif"]
)
@pytest.mark.parametrize("missing", [1, 40])
def test_a_disk_that_fills_while_tags_or_pages_are_added(names, missing):
    exif, picture = Image.Exif(), Image.fromarray(photo())
    exif[0x9C9B] = "A long title. ".encode("utf-16-le") * 40
    picture.save("a.jpg", exif=exif)
    picture.save("pages.tif", save_all=True, append_images=[picture])
    call = ["splat", *names.split()]
    run(*call)
    whole = Path(call[-1]).read_bytes()
    done = run(*call, status=1, preexec_fn=caps(file_size=len(whole) - missing))
    assert "Cannot write" in done.stderr and Path(call[-1]).read_bytes() == whole


@pytest.mark.parametrize("name", ["texture", "splat"])
@pytest.mark.parametrize("missing", [1, 300])
def test_a_disk_that_fills_at_a_tiffs_last_bytes(name, missing):
    call = [name, write_tiff("a.tif", photo(), transform=(500, 10, 0, 400, 0, -10)), "x.tif"]
    run(*call)
    whole = Path("x.tif").read_bytes()
    done = run(*call, status=1, preexec_fn=caps(file_size=len(whole) - missing))
    assert "Cannot write" in done.stderr and Path("x.tif").read_bytes() == whole


def test_a_disk_that_fills_at_a_later_page_does_not_name_its_copy():
    Image.new("L", (8, 8)).save(
        "a.tif", save_all=True, append_images=[Image.fromarray(photo(200, 300))]
    )
    message = run("splat", "a.tif", "x.tif", status=1, preexec_fn=caps(file_size=4000)).stderr
    assert "page 2: Cannot write" in message and ".tally-" not in message
    assert os.listdir() == ["a.tif"]


@pytest.mark.parametrize("kept", [20, 9000])
@pytest.mark.parametrize(
    "call", ["cooccurrence -", "splat - x.png", "lens-blur --depth - a.tif x.png"]
)
def test_a_damaged_pipes_message_does_not_name_its_copy(call, kept):
    Image.fromarray(photo(200, 300)).save("a.tif")
    Path("cut").write_bytes(Path("a.tif").read_bytes()[:kept])
    with open("cut", "rb") as cut:
        message = run(*call.split(), status=1, stdin=cut).stderr
    assert message.startswith("tally: ") and ".tally-" not in message


def test_maps_that_outgrow_a_file_size_limit_name_the_cause():
    write_png("a.png", photo(200, 300))
    done = run("texture", "a.png", "x.tif", status=1, preexec_fn=caps(file_size=100_000))
    assert "the disk may be full" in done.stderr and os.listdir() == ["a.png"]


def test_maps_larger_than_the_disk_are_refused_at_once():
    Path("a.vrt").write_text(
        '<VRTDataset rasterXSize="1000000" rasterYSize="1000000"><VRTRasterBand band="1"/></VRTDataset>'
    )
    call = ["texture", "--features=all", "--combine=separate", "a.vrt", "x.tif"]
    assert "MB free" in run(*call, status=1, preexec_fn=caps()).stderr


def test_an_unwritable_folder():
    """Not even root may make a file in /proc."""
    assert (
        "Cannot write “/proc/x.tif”"
        in run("texture", write_png("a.png", photo()), "/proc/x.tif", status=1).stderr
    )


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGXCPU", "SIGABRT"])
def test_signals_leave_nothing(ending):
    run("--version")
    number = signal.Signals[ending]

    def prepare():
        caps()()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(number, signal.SIG_DFL)

    Path("x.tif").write_text("earlier")
    call = [
        TALLY,
        "texture",
        "--device=cpu",
        "--window=255",
        "--features=all",
        PHOTOS / "retina.jpg",
        "x.tif",
    ]
    with subprocess.Popen(
        call, env=environment(), stderr=subprocess.PIPE, preexec_fn=prepare
    ) as process:
        while len(os.listdir()) == 1 and process.poll() is None:
            time.sleep(0.01)
        time.sleep(0.1)
        process.send_signal(number)
        assert b"Interrupted" in process.stderr.read() or ending == "SIGABRT"
    assert process.returncode == -number
    assert os.listdir() == ["x.tif"] and Path("x.tif").read_text() == "earlier"


def test_a_driver_that_is_too_old():
    old = {**EMULATED, "TALLY_EMULATE_FAILURE": "cuInit:35"}
    done = run("cooccurrence", "--device=cuda", write_png("a.png", photo()), env=old, status=1)
    assert "Update the NVIDIA driver" in done.stderr
    assert reports("cooccurrence", "a.png", env=old) == reports("cooccurrence", "a.png")


def test_a_truncated_end_is_noticed_every_time():
    """libvips's workers race at a small file's last rows."""
    write_png("whole.png", photo(22, 30))
    names = [f"{index}.png" for index in range(400)]
    for name in names:
        Path(name).write_bytes(Path("whole.png").read_bytes()[:-90])
    found = reports("cooccurrence", "--threads=5", "--batch", *names, status=1)
    assert {report["status"] for report in found} == {"failed"}
