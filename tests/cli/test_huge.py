"""Inputs too large for every test run; `make release-check` runs these."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from programs import EMULATED, TALLY, environment, photo, run, texture, write_png, write_tiff

SIDE = 32768


def peak_megabytes(*arguments, status=0, env=None):
    """Through GNU time, since a fork's peak would begin at this process's own."""
    run("--version")
    call = ["/usr/bin/time", "--format=%M", TALLY, *map(str, arguments)]
    done = subprocess.run(call, env=environment(env), capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return int(done.stderr.split()[-1]) / 1024


def test_a_gigapixel_stays_under_a_gigabyte():
    scene = gdal.GetDriverByName("GTiff").Create(
        "scene.tif", SIDE, SIDE, options=["TILED=YES", "COMPRESS=ZSTD"]
    )
    strip = np.tile(photo(128, 128), (2, SIDE // 128))
    for top in range(0, SIDE, 256):
        scene.GetRasterBand(1).WriteArray(strip, 0, top)
        scene.FlushCache()
    scene = None
    assert (
        peak_megabytes("texture", "--features=entropy", "--angles=45", "scene.tif", "huge.tif")
        < 1000
    )
    corner = gdal.Open("huge.tif").ReadAsArray(SIDE - 128, SIDE - 128, 128, 128)
    os.remove("huge.tif")
    assert (
        corner == texture(strip[:, :256], features="entropy", angles=45)["entropy"][128:, 128:]
    ).all()


def test_counts_pass_32_bits():
    side = 70000
    gdal.GetDriverByName("GTiff").Create(
        "blank.tif", side, side, options=["TILED=YES", "SPARSE_OK=YES"]
    )
    record = json.loads(run("cooccurrence", "--angles=0", "--levels=2", "blank.tif").stdout)
    assert record["matrices"][0]["counts"] == [[2 * side * (side - 1), 0], [0, 0]]


def test_a_gigabyte_layer_in_gimp(gimp):
    size = "8192 8200 RGBA-IMAGE"
    arguments = f'"big" {size}' if gimp.version == 3 else f'{size} "big"'
    notes = gimp.run(f"""
      (define image (car (gimp-image-new-with-precision 8192 8200 RGB PRECISION-FLOAT-LINEAR)))
      (define layer (car (gimp-layer-new image {arguments} 100 LAYER-MODE-NORMAL)))
      (gimp-image-undo-disable image)
      (gimp-image-insert-layer image layer 0 0)
      (gimp-drawable-fill layer FILL-WHITE)
      (note "height" (height (car (children (car (call plug-in-tally-texture layer "features=mean range=0,2"))))))""")
    assert notes["height"] == "8200"


def test_a_large_lens_blur_needs_little_more_than_its_pictures():
    write_png("a.ppm", np.tile(photo(200, 300, colour=True), (20, 20, 1)))
    write_png("depth.pgm", np.uint8(np.indices((400, 600))[0] * 0.63))
    assert peak_megabytes("lens-blur", "--radius=100", "--depth=depth.pgm", "a.ppm", "b.ppm") < 2000


@pytest.mark.parametrize("name, device", [("texture", "cpu"), ("warp", "cuda")])
def test_a_long_batch_does_not_grow(name, device):
    """The emulated GPU's memory is the process's own, and it refuses to hold more than 4 MB."""
    write_png("a.png", photo(16, 16))
    write_tiff("a.tif", photo(16, 16))
    Path("a.jpg").write_text("damaged")
    names = [
        f"{index}.{'jpg' if index % 50 == 0 else ['png', 'tif'][index % 2]}"
        for index in range(10000)
    ]
    for link in names:
        os.symlink(f"a{Path(link).suffix}", link)
    peaks = []
    for count in [1000, 10000]:
        Path("list.txt").write_text("\n".join(names[:count]))
        call = [
            name,
            f"--device={device}",
            "--files-from=list.txt",
            f"--output={count}/{{stem}}.tif",
        ]
        call += ["--depth=a.png"] * (name == "warp")
        peaks.append(
            peak_megabytes(*call, status=1, env={**EMULATED, "TALLY_EMULATE_MEMORY_KB": "4096"})
        )
        assert len(os.listdir(str(count))) == count * 49 // 50
    assert peaks[1] - peaks[0] < 8, peaks  # the names themselves take a little
