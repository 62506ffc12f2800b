"""A call means what it says, and a message names the file at fault and the cause."""

import csv
import json
import os
import pty
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from programs import (
    TALLY,
    environment,
    german,
    ordinary_user,
    photo,
    reports,
    run,
    write_png,
    write_tiff,
)

pytestmark = pytest.mark.usefixtures("two_pictures")


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "words, on",
    [
        ("--linear=off", False),
        ("--linear=NO", False),
        ("--linear=0", False),
        ("--no-linear=yes", False),
        ("--no-linear --linear=true", True),
        ("--no-linear --linear", True),
        ("--no-linear=off", True),
    ],
)
def test_a_switch_takes_a_value(words, on):
    """Black and white average to 188 as light, and to 128 as stored."""
    write_png("stripes.png", np.uint8(np.indices((8, 8))[1] % 2 * 255))
    run("splat", "--weights=1,2,1", *words.split(), "stripes.png", "x.png")
    assert Image.open("x.png").getpixel((4, 4)) == pytest.approx(188 if on else 127.5, abs=0.5)


def test_the_drivers_own_switches_take_values():
    assert run("splat", "--quiet=on", "a.png", "x.png").stdout == b""
    done = run("splat", "-qv", "--quiet=0", "--verbose=no", "--skip-existing=off", "a.png", "x.png")
    assert json.loads(done.stdout)["status"] == "ok" and done.stderr == ""
    assert len(reports("cooccurrence", "--batch=yes", "a.png", "b.png")) == 2
    assert len(reports("cooccurrence", "--batch=false", "a.png", "y.png")) == 1


def test_a_name_that_looks_like_a_switch_stays_a_name():
    name = write_png("./--quiet=x.png", photo())[2:]
    assert reports("cooccurrence", "--mask", name, "--", name)[0]["file"] == name
    run("splat", "-qo", "--batch=y.png", "a.png")
    assert Path("--batch=y.png").exists()


@pytest.mark.parametrize(
    "words, named",
    [
        (["--linear=maybe"], "linear: “maybe” is neither on nor off"),
        (["--linear="], "neither on nor off"),
        (["--quiet=2"], "quiet: “2”"),
        (["--kernel", ""], "kernel: the value is empty"),
        (["--size-map="], "size-map: the value is empty"),
        (["--region", " "], "region: the value is empty"),
        (["--report="], "report: the value is empty"),
        (["--preset="], "preset: the value is empty"),
        (["--files-from", ""], "files-from: the value is empty"),
        (["-qo", ""], "output: the value is empty"),
        ([""], "name is empty"),
        (["--", ""], "name is empty"),
        (["--dpi=nan"], "dpi: “nan” is not a number from 1 to 10000"),
        (["--quality=0"], "quality: “0” is not a whole number from 1 to 100"),
    ],
)
def test_wrong_words(words, named):
    assert named in run("splat", *words, "a.png", "x.png", status=2).stderr
    assert not Path("x.png").exists()


def test_the_drivers_numbers_are_decimal_in_every_locale(tmp_path):
    locale = {**german(tmp_path), "ASAN_OPTIONS": "detect_leaks=0"}  # glibc leaks its LOCPATH
    run("splat", "--dpi=72.5", "--quality=050", "a.png", "x.jpg", env=locale)
    run("splat", "--quality=50", "a.png", "y.jpg")
    assert Path("x.jpg").read_bytes() == Path("y.jpg").read_bytes()
    run("splat", "--dpi=72,5", "a.png", "x.jpg", env=locale, status=2)


@pytest.mark.parametrize("name", ["cooccurrence", "lines", "straighten"])
@pytest.mark.parametrize("form", ["csv", "json"])
def test_an_output_named_as_a_report_gets_the_report(name, form):
    Image.open("a.png").save("pages.tif", save_all=True, append_images=[Image.open("b.png")])
    run(name, "pages.tif", f"x.{form.upper()}")
    assert Path(f"x.{form.upper()}").read_bytes() == run(name, "--format", form, "pages.tif").stdout


def test_reports_as_the_outputs_of_a_batch():
    call = ["cooccurrence", "--batch", "a.png", "b.png"]
    records = reports(*call, "--output=each/{stem}.csv")
    run(*call, "--output=whole/all.csv")
    assert rows("each/a.csv") + rows("each/b.csv") == rows("whole/all.csv")
    assert [float(row["contrast"]) for row in rows("whole/all.csv")] == [
        record["features"]["contrast"] for record in records
    ]


def test_a_report_as_the_output_beside_a_picture_or_in_a_pipe():
    printed = run("lines", "--edge-map=edges.png", "a.png", "x.json").stdout
    assert Path("x.json").read_bytes() == printed and Image.open("edges.png").size == (56, 40)
    assert run("lines", "a.png", "json:-").stdout == printed


@pytest.mark.parametrize(
    "call",
    [
        "cooccurrence --mask",
        "cooccurrence --labels",
        "texture --mask",
        "lines --mask",
        "splat --kernel",
        "splat --size-map",
        "lens-blur --depth",
        "warp --depth",
    ],
)
def test_a_map_that_fails_while_it_is_read_is_named(call):
    Path("cut.png").write_bytes(Path("a.png").read_bytes()[:-300])
    message = run(*call.split(), "cut.png", "a.png", "x.tif", status=1).stderr
    assert message.startswith(f"tally: a.png: {call.split('--')[1]}: cut.png: ")


def test_a_map_that_does_not_suit_is_named_and_a_sound_one_is_not():
    assert "mask: b.png: it is 30×30" in run("lines", "--mask=b.png", "a.png", status=1).stderr
    Path("cut.png").write_bytes(Path("a.png").read_bytes()[:-300])
    assert "a.png" not in run("lines", "--mask=a.png", "cut.png", status=1).stderr


@pytest.mark.parametrize("call", ["a.png png:-", "- x.png"])
def test_a_missing_temporary_folder_is_named(call):
    done = run("splat", *call.split(), env={"TMPDIR": "/vanished"}, input=b"P2", status=1)
    assert "“/vanished” ($TMPDIR): No such file" in done.stderr


@pytest.mark.parametrize(
    "words, named",
    [
        ("a.png -o closed/new/{stem}.png", "folder “closed/new”: Permission denied"),
        ("a.png -o x.png --report closed/new/x.csv", "folder “closed/new”: Permission denied"),
        ("a.png -o b.png/new/{stem}.png", "folder “b.png/new”: Not a directory"),
        ("a.png -o locked/{stem}.png", "“locked/a.png”: Permission denied"),
        ("locked/a.png -o x.png", "locked/a.png: Permission denied"),
    ],
)
def test_a_folder_that_cannot_be_made_or_entered(words, named):
    os.mkdir("closed", 0o500)
    os.mkdir("locked", 0o600)
    done = run("splat", "--batch", *words.split(), status=1, preexec_fn=ordinary_user)
    assert named in done.stderr


@pytest.mark.parametrize("closed", [[2], [0, 1, 2]])
def test_closed_streams_do_not_spoil_the_report(closed):
    call = ["cooccurrence", "--batch", "a.png", "missing.png", "--report=x.csv"]
    run(*call, status=1, preexec_fn=lambda: [os.close(stream) for stream in closed])
    assert [row["status"] for row in rows("x.csv")] == ["ok", "failed"]


def test_a_closed_standard_output_is_no_success():
    done = run("splat", "a.png", "png:-", status=1, preexec_fn=lambda: os.close(1))
    assert "Bad file descriptor" in done.stderr


def test_names_in_any_encoding_stay_distinct():
    names = [os.fsdecode(b"caf\xe9"), os.fsdecode(b"caf\xe8"), "café", r"caf\xE9", r"caf\x2d"]
    shown = [r"caf\xE9", r"caf\xE8", "café", r"caf\x5CxE9", r"caf\x2d"]
    done = run("cooccurrence", "--batch", *names, status=1)
    assert [json.loads(line)["file"] for line in done.stdout.splitlines()] == shown
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == shown
    (record,) = reports("cooccurrence", "--mask", names[0], "a.png", status=1)
    assert record["error"].startswith(r"mask: caf\xE9: ")


CONTROLS = "a\x1b[31m\x7f\x9b\r"
ESCAPED = r"a\x1B[31m\x7F\xC2\x9B\x0D"


def test_controls_are_escaped_in_tables_messages_and_json():
    write_tiff(CONTROLS, photo())
    assert ESCAPED in run("cooccurrence", "--format=table", CONTROLS).stdout.decode()
    assert f"tally: {ESCAPED}x: " in run("cooccurrence", CONTROLS + "x", status=1).stderr
    line = run("cooccurrence", CONTROLS).stdout.decode().removesuffix("\n")
    assert line.isprintable() and json.loads(line)["file"] == CONTROLS


def test_csv_keeps_controls_except_on_a_terminal():
    write_tiff(CONTROLS, photo())
    call = ["cooccurrence", "--format=csv", "--features=mean", CONTROLS]
    assert CONTROLS in run(*call).stdout.decode()
    screen, terminal = pty.openpty()
    subprocess.run([TALLY, *call], stdout=terminal, env=environment(), check=True)
    os.close(terminal)
    shown = b""
    while shown.count(b"\n") < 2:
        shown += os.read(screen, 4096)
    os.close(screen)
    assert ESCAPED in shown.decode() and b"\x1b" not in shown
