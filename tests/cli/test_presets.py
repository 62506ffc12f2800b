"""Presets, as the driver and scripts use them."""

import subprocess
from pathlib import Path

import pytest
from programs import BUILD, environment, photo, reports, run, write_png

FILTERS = ["texture", "cooccurrence", "lines", "straighten", "splat", "lens-blur", "warp"]
VERSION_1 = (
    "[Tally]\nversion=1\n\n# Mine\n[cooccurrence Röntgen 2]\noptions=levels=8 features=asm\n"
)


@pytest.fixture(autouse=True)
def picture(in_scratch_folder):
    write_png("a.png", photo(60, 80))


def store(text):
    file = Path("config/gimp-tally/presets.ini")
    file.parent.mkdir(parents=True)
    file.write_bytes(text.encode())
    return file


def measure(*arguments):
    return reports("cooccurrence", *arguments, "a.png")


@pytest.mark.parametrize("name", FILTERS)
def test_every_stock_preset_runs(name):
    presets = run("--complete", name, "--preset").stdout.decode().split()
    assert len(presets) >= 2
    for preset in presets:
        depth = ["--depth=a.png"] if name == "warp" else []
        assert reports(name, "--preset", preset, *depth, "a.png", "b.tif")[0]["status"] != "failed"


def test_flags_win_wherever_they_stand():
    expected = measure("--features=all", "--first-level=0")
    assert (
        expected
        == measure("--first-level=0", "--preset=Radiomics")
        != measure("--preset=radiomics")
    )


@pytest.mark.parametrize(
    "text",
    [
        VERSION_1,
        "\ufeff" + VERSION_1.replace("\n", "\r\n"),
        VERSION_1.replace("options=", "  options = ").replace("[co", "[ Co").rstrip() + "  ",
        VERSION_1.replace("ö", "o\u0308"),
    ],
    ids=["clean", "Windows", "spaces", "decomposed"],
)
def test_a_users_own(text):
    store(text)
    assert measure("--preset", "röntgen 2") == measure("--levels=8", "--features=asm")


def test_a_users_own_hides_a_stock_one_and_may_hold_options_of_gimp():
    store("[lines horizon]\noptions=guides=on max-lines=2 min-votes=3\n")
    assert len(reports("lines", "--preset=horizon", "a.png")[0]["lines"]) == 2


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "“x” is not one of: radiomics, direction"),
        ("[Tally]\nversion=2\n", "from a newer Tally"),
        ("levels=8", "cannot be read"),
        ("[cooccurrence x]\n", "no line that begins"),
        ("[cooccurrence x]\noptions=levels=1\n", "x: levels"),
        ("[cooccurrence x]\noptions=preset=x\n", "has no option “preset”"),
    ],
)
def test_faults_name_their_cause(text, cause):
    store(text)
    assert cause in run("cooccurrence", "--preset=x", "a.png", status=2).stderr
    assert measure()[0]["status"] == "ok"


def start_saving(*names):
    command = [BUILD / "tests" / "tools" / "store-presets", *names]
    return subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE, text=True)


def test_presets_saved_at_once_are_all_kept():
    lists = [[f"{dialog}{number}" for number in range(15)] for dialog in "abcd"]
    savers = [start_saving(*names) for names in lists]
    assert [saver.communicate()[1] for saver in savers] == [""] * 4
    kept = run("--complete", "splat", "--preset").stdout.decode().split()
    assert set(kept) >= {name for names in lists for name in names}
    assert [path.name for path in Path("config/gimp-tally").iterdir()] == ["presets.ini"]


def test_saving_respects_the_files_permissions():
    file = store(VERSION_1)
    file.chmod(0o444)
    assert "write-protected" in start_saving("mine").communicate()[1]
    assert file.read_text() == VERSION_1
    file.chmod(0o600)
    assert "needs a name" in start_saving(" ").communicate()[1]
    assert start_saving("mine").communicate()[1] == ""
    assert "[splat mine]" in file.read_text() and file.stat().st_mode & 0o777 == 0o600
