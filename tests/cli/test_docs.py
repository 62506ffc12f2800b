"""The manual matches the product."""

import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from phone_files import HEIF_DEPTH, heic, slope
from programs import BUILD, TOP, environment, photo, run, write_png, write_tiff
from scipy.io import netcdf_file

PAGES = [TOP / "README.md", *sorted((TOP / "docs").rglob("*.md"))]


def examples(language):
    return [
        block
        for page in PAGES
        for block in re.findall(f"```{language}\n(.*?)```", page.read_text(), re.S)
    ]


def test_option_reference_is_current():
    made = subprocess.check_output([BUILD / "tests" / "tools" / "option-reference"], text=True)
    assert made == (TOP / "docs" / "reference" / "options.md").read_text(), "run make update-docs"


def anchors(page):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
    headings = re.findall(r"^#+ (.*)", prose, re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    links = [
        (page.parent / file if file else page, anchor)
        for page in PAGES
        for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text())
    ]
    assert links and not [file for file, _ in links if not file.exists()]
    assert not [(file, anchor) for file, anchor in links if anchor and anchor not in anchors(file)]


def test_the_readmes_tables_have_every_page():
    tables = PAGES[0].read_text().partition("| Guide |")[2]
    listed = re.findall(r"\]\((docs/[^)#]*)\)", tables)
    assert sorted(TOP / link for link in listed) == PAGES[1:]


def test_each_plug_ins_help_is_a_page_of_the_guide():
    sources = "".join(file.read_text() for file in (TOP / "plugins").glob("*.c"))
    names = re.findall(r'\.guide = "(.*?)"', sources)
    assert names and not [name for name in names if TOP / "docs/guide" / name not in PAGES]


@pytest.fixture
def sample_files(tmp_path):
    write_png("photo.png", photo(120, 160, colour=True))
    write_tiff("scene.tif", np.uint16(photo(120, 160, colour=True)) * 30)
    write_tiff("scan.tif", np.int16(photo(120, 160)) * 4)
    write_png("depth.png", photo(120, 160))
    write_png("cells.png", photo(120, 160) // 64)
    for name, column in [("this.png", 0), ("rough.png", 1), ("mask.png", 2), ("not-this.png", 3)]:
        write_png(name, np.uint8(np.indices((120, 160))[1] // 40 == column) * 255)
    (tmp_path / "samples").mkdir()
    for name in "ab":
        shutil.copy("photo.png", f"samples/{name}.png")


@pytest.fixture
def sample_containers(sample_files):
    grey = photo(120, 160)
    Path("portrait.heic").write_bytes(heic((grey, {HEIF_DEPTH: slope(120, 160)})))
    write_tiff("retouched.tif", grey)
    with netcdf_file("may.nc", "w") as file:
        for axis, length in {"time": 3, "y": 120, "x": 160}.items():
            file.createDimension(axis, length)
        file.createVariable("rain", "h", ["time", "y", "x"])[:] = grey
    place = (500000, 10, 0, 4000000, 0, -10)
    write_tiff("crops.tif", grey // 64, transform=place)
    gdal.Translate("fields.gpkg", "crops.tif", creationOptions=["RASTER_TABLE=crops"])
    with zipfile.ZipFile("scene.zip", "w") as archive:
        archive.write(write_tiff("B04.tif", grey, transform=place))


def test_shell_examples_run(sample_containers):
    run("--version")
    blocks = examples("sh")
    assert blocks
    for block in blocks:
        subprocess.run(
            ["sh", "-ec", block], env=environment({"PATH": f"{BUILD}:/usr/bin:/bin"}), check=True
        )


def test_script_examples_run(gimp, sample_files):
    blocks = [block for block in examples("scheme") if f"GIMP {gimp.version}" in block]
    start = '(define image (open "photo.png")) (define layer (top image))\n'
    notes = gimp.run(start + "\n".join(blocks) + '(note "count" (length (layers image)))')
    assert int(notes["count"]) > 2 and len(Path("features.csv").read_text().splitlines()) == 3
    assert all(Path(folder, "b.png").exists() for folder in ["level", "stars"])


@pytest.mark.thorough
def test_the_shell_runs_a_script_as_the_guide_says(gimp, sample_files):
    guide = (TOP / "docs/guide/scripting.md").read_text()
    line = re.search(f"^gimp-console-{gimp.version}.*", guide, re.M)[0]
    script = re.search(r"^\(script-fu-tally-texture-folder .*", guide, re.M)[0]
    subprocess.run(
        ["sh", "-ec", line.replace("SCRIPT", script)],
        env=gimp.environment(),
        check=True,
        timeout=600,
    )
    assert len(Path("features.csv").read_text().splitlines()) == 3


def test_every_script_example_says_which_gimp_runs_it():
    assert all(block.startswith(("; GIMP 3", "; GIMP 2.10")) for block in examples("scheme"))


def test_the_preset_example_runs(sample_files):
    file = Path("config/gimp-tally/presets.ini")
    file.parent.mkdir(parents=True)
    file.write_text(examples("ini")[0])
    run("lens-blur", "--preset=soft portrait", "photo.png", "a.png")
    run("lens-blur", "--radius=18", "--highlights=2", "photo.png", "b.png")
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()
