"""The options that every filter has."""

import csv
import json
import os
import re
import subprocess

import numpy as np
import pytest
from oracles.light import spread
from painting import paint
from programs import EMULATED, TALLY, environment, photo, run, write_png


@pytest.mark.checks("shared", "device threads memory")
@pytest.mark.parametrize(
    "way", [{"device": "cuda"}, {"device": "cpu", "threads": 3}, {"memory": 2}], ids=str
)
def test_each_way_to_compute_gives_the_definition(way, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", EMULATED["LD_LIBRARY_PATH"])
    light = np.random.default_rng(1).random((300, 500), np.float32)
    expected = spread(light, np.array([[1, 2, 0], [0, 4, 1], [3, 0, 5]]))
    actual = paint("splat", light, weights="1,2,0;0,4,1;3,0,5", **way)
    assert np.abs(actual - expected).max() < 1e-5


@pytest.mark.checks("shared", "device")
@pytest.mark.parametrize("device, other, name", [("cpu", "cuda", "CPU"), ("cuda", "cpu", "GPU")])
def test_the_device_asked_for_computes(device, other, name):
    call = ["splat", "--verbose", f"--device={device}", write_png("a.png", photo()), "b.png"]
    assert f" {name}: " in run(*call, env={**EMULATED, "TALLY_DEVICE": other}).stderr


@pytest.mark.checks("shared", "memory")
def test_a_job_runs_in_the_memory_that_it_asks_for_and_not_in_less():
    files = ["--radius=100", write_png("a.png", np.zeros((250, 250), np.uint8)), "b.png"]
    refusal = run("splat", "--memory=1", *files, status=1).stderr
    needed = int(re.search(r"needs (\d+) MB", refusal)[1])
    run("splat", f"--memory={needed}", *files)


def contrast_in_json(text):
    return json.loads(text)["features"]["contrast"]


def contrast_in_csv(text):
    return next(csv.DictReader(text.splitlines()))["contrast"]


def contrast_in_table(text):
    return dict(line.split() for line in text.splitlines())["contrast"]


def shown_on_a_terminal(*arguments):
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as output:
        subprocess.run([TALLY, *arguments], stdout=output, env=environment(), check=True)
        # A terminal hands on its text in pieces, so the end is marked.
        os.write(terminal, b"\0")
        return b"".join(iter(lambda: shown.read(1), b"\0"))


@pytest.mark.checks("shared", "format=auto format=json format=csv format=table")
@pytest.mark.parametrize(
    "form, read_pipe, read_terminal",
    [
        ("auto", contrast_in_json, contrast_in_table),
        ("json", contrast_in_json, contrast_in_json),
        ("csv", contrast_in_csv, contrast_in_csv),
        ("table", contrast_in_table, contrast_in_table),
    ],
)
def test_each_format_holds_the_value(form, read_pipe, read_terminal):
    """The two pairs differ by 1 and by 2 levels."""
    picture = write_png("a.png", np.uint8([[0, 8, 24]]))
    call, expected = ["cooccurrence", "--angles=0", f"--format={form}", picture], (1**2 + 2**2) / 2
    assert float(read_pipe(run(*call).stdout.decode())) == expected
    assert float(read_terminal(shown_on_a_terminal(*call).decode())) == expected
