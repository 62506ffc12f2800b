"""Each option, and each of its choices, has a test against an independent answer.

Such a test says so with `@pytest.mark.checks("FILTER…", "OPTION OPTION=CHOICE…")`. The options that
every filter has belong to `shared`, and the name of one that only GIMP has begins with `gimp:`.
"""

import importlib
import json
import subprocess
from pathlib import Path

import pytest
from programs import BUILD

IN_GIMP = {
    "test_layers_go_above_the_source_in_its_group": ("shared", "gimp:output=layer"),
    "test_other_destinations": ("shared", "gimp:output=replace gimp:output=image"),
    "test_the_filter_shows_the_bytes_of_the_layer": ("shared", "gimp:output=filter"),
    "test_raw_values_are_the_drivers_in_every_precision": ("texture", "gimp:raw"),
    "test_lines_make_layers_a_path_and_guides": (
        "lines",
        "gimp:overlay gimp:path gimp:guides gimp:accumulator gimp:edge-map",
    ),
    "test_straighten_turns_the_layer_or_the_image": (
        "straighten",
        "gimp:turn=layer gimp:turn=image gimp:turn=nothing",
    ),
}


@pytest.fixture(scope="module")
def offered():
    listed = subprocess.check_output([BUILD / "tests" / "tools" / "option-list"], text=True)
    found = set()
    for option in map(json.loads, listed.splitlines()):
        name = ("gimp:" if option["host"] == "gimp" else "") + option["name"]
        spellings = [f"{name}={choice}" for choice in option["choices"]] or [name]
        found |= {f"{option['filter']} {spelling}" for spelling in spellings}
    return found


@pytest.fixture(scope="module")
def checked():
    claims = list(IN_GIMP.values())
    for file in Path(__file__).parents[1].glob("*/test_*.py"):
        if "mark.checks" not in file.read_text():
            continue
        module = importlib.import_module(f"{file.parent.name}.{file.stem}")
        for name, test in vars(module).items():
            marks = getattr(test, "pytestmark", []) if name.startswith("test_") else []
            claims += [mark.args for mark in marks if mark.name == "checks"]
    return {
        f"{name} {option}"
        for names, options in claims
        for name in names.split()
        for option in options.split()
    }


def test_no_option_is_unchecked(offered, checked):
    unchecked = sorted(offered - checked)
    assert offered and not unchecked, "no test is marked as checking " + ", ".join(unchecked)


def test_no_mark_names_an_unknown_option(offered, checked):
    assert sorted(checked - offered) == []


def test_the_tests_in_gimp_exist():
    modules = [importlib.import_module(f"gimp.test_{name}") for name in ["gimp", "attached"]]
    assert sorted(set(IN_GIMP).difference(*map(vars, modules))) == []
