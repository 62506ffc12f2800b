"""The manual matches the product."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from programs import BUILD, TOP, environment, photo, run, write_png, write_tiff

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


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text())
    ]
    assert links and not [link for page, link in links if not (page.parent / link).exists()]


def test_the_readmes_table_has_every_page():
    listed = re.findall(r"^\| \[.*?\]\((.*?)\)", PAGES[0].read_text(), re.M)
    assert sorted(TOP / link for link in listed) == PAGES[1:]


@pytest.fixture
def sample_files(tmp_path):
    write_png("photo.png", photo(120, 160, colour=True))
    write_tiff("scene.tif", np.uint16(photo(120, 160, colour=True)) * 30)
    write_tiff("scan.tif", np.int16(photo(120, 160)) * 4)
    write_png("depth.png", photo(120, 160))
    write_png("cells.png", photo(120, 160) // 64)
    for name, column in [("this.png", 0), ("not-this.png", 3)]:
        write_png(name, np.uint8(np.indices((120, 160))[1] // 40 == column) * 255)
    (tmp_path / "samples").mkdir()
    for name in "ab":
        shutil.copy("photo.png", f"samples/{name}.png")


def test_shell_examples_run(sample_files):
    run("--version")
    blocks = [block for block in examples("sh") if re.search("^tally ", block, re.M)]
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


def test_the_preset_example_runs(sample_files):
    file = Path("config/gimp-tally/presets.ini")
    file.parent.mkdir(parents=True)
    file.write_text(examples("ini")[0])
    run("lens-blur", "--preset=soft portrait", "photo.png", "a.png")
    run("lens-blur", "--radius=18", "--highlights=2", "photo.png", "b.png")
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()
