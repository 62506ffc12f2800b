"""The options that every filter has."""

import csv
import json

import numpy as np
import pytest
from oracles.light import spread
from painting import paint
from programs import EMULATED, run, write_png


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


def contrast_in_json(text):
    return json.loads(text)["features"]["contrast"]


def contrast_in_csv(text):
    return next(csv.DictReader(text.splitlines()))["contrast"]


def contrast_in_table(text):
    return dict(line.split() for line in text.splitlines())["contrast"]


@pytest.mark.checks("shared", "format=auto format=json format=csv format=table")
@pytest.mark.parametrize(
    "form, read",
    [
        ("auto", contrast_in_json),
        ("json", contrast_in_json),
        ("csv", contrast_in_csv),
        ("table", contrast_in_table),
    ],
)
def test_each_format_holds_the_value(form, read):
    """The two pairs differ by 1 and by 2 levels."""
    picture = write_png("a.png", np.uint8([[0, 8, 24]]))
    text = run("cooccurrence", "--angles=0", f"--format={form}", picture).stdout.decode()
    assert float(read(text)) == (1**2 + 2**2) / 2
