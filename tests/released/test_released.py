"""What earlier releases offered, as `released/` records it, still works.

A release adds to those records. Nothing in them is changed or removed.
"""

import configparser
import csv
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from programs import BUILD, TOP, photo, run, write_png, write_tiff

RELEASED = TOP / "tests" / "released"


def recorded(name):
    return json.loads((RELEASED / name).read_text())


def objects_in(lines):
    return [json.loads(line) for line in lines.splitlines()]


RELEASED_OPTIONS = objects_in((RELEASED / "options.jsonl").read_text())


@pytest.fixture(autouse=True)
def inputs(in_scratch_folder):
    """The files that the recorded calls name."""
    pixels = photo(60, 80, colour=True)
    pixels[30], pixels[:, 50] = 0, 255
    write_png("a.png", pixels)
    write_png("b.png", pixels[::-1])
    write_png("map.png", np.uint8(np.indices((60, 80))[1] // 30 * 100))
    write_png("kernel.png", photo(3, 5))
    write_tiff("flow.tif", np.full((60, 80, 2), 1.5, np.float32))
    Path("list.txt").write_text("a.png\nb.png\n")


def still_offers(option, released):
    (lowest, highest), (old_lowest, old_highest) = option["limits"], released["limits"]
    return (
        all(option[key] == released[key] for key in ["filter", "name", "default"])
        and option["host"] in ("both", released["host"])
        and lowest <= old_lowest <= old_highest <= highest
        and set(released["choices"]) <= set(option["choices"])
    )


def test_options_keep_their_defaults_limits_and_choices():
    options = objects_in(
        subprocess.check_output([BUILD / "tests" / "tools" / "option-list"], text=True)
    )
    lost = [old for old in RELEASED_OPTIONS if not any(still_offers(new, old) for new in options)]
    assert lost == []


def json_fields(value, path=""):
    """Such as `.lines[].theta number`, for each value that has no parts."""
    if isinstance(value, dict):
        return {field for key in value for field in json_fields(value[key], f"{path}.{key}")}
    if isinstance(value, list):
        return {field for item in value for field in json_fields(item, f"{path}[]")}
    kinds = {str: "text", bool: "switch", int: "number", float: "number", type(None): "null"}
    return {f"{path} {kinds[type(value)]}"}


def outcome_of(call):
    """The files that a call makes, and its report's fields or columns."""
    before = set(Path().rglob("*"))
    text = run(*shlex.split(call), status=int("missing.png" in call)).stdout.decode()
    made = sorted(str(path) for path in set(Path().rglob("*")) - before if path.is_file())
    text = Path("report.txt").read_text() if "report.txt" in made else text
    if "--format=csv" in call:
        return {"files": made, "columns": next(csv.reader(text.splitlines()))}
    if "--format=table" in call:
        return {"files": made, "fields": sorted(set(re.findall("^[a-z][^ ]*", text, re.M)))}
    return {"files": made, "fields": sorted(set().union(*map(json_fields, objects_in(text))))}


@pytest.mark.parametrize("call", recorded("calls.json"), ids=lambda call: call[:50])
def test_calls_give_their_files_and_report_fields(call):
    """Together they use every flag. A new column goes after the released ones."""
    outcome, released = outcome_of(call), recorded("calls.json")[call]
    columns = released.get("columns", [])
    assert outcome["files"] == released["files"], call
    assert set(outcome.get("fields", [])) >= set(released.get("fields", [])), call
    assert outcome.get("columns", [])[: len(columns)] == columns, call


def assert_preset_means(title, options):
    name, preset = title.split(" ", 1)
    hidden = {old["name"] for old in RELEASED_OPTIONS if old["host"] == "gimp"}
    flags = []
    for option, value in (word.split("=", 1) for word in shlex.split(options)):
        switch = {"on": f"--{option}", "off": f"--no-{option}"}.get(value)
        flags += [] if option in hidden else [switch or f"--{option}={value}"]
    files = ["--depth=map.png"] * (name in ("lens-blur", "warp")) + ["a.png"]
    by_name = run(name, "--preset", preset, *files, "by-name.tif").stdout
    assert run(name, *flags, *files, "spelt.tif").stdout == by_name
    assert Path("spelt.tif").read_bytes() == Path("by-name.tif").read_bytes()


# These burnt skies white, and were retuned so that only small lights bloom.
RETUNED = {
    "splat star-glare": "light-size=14",
    "splat glow": "light-size=24",
    "splat flare": "light-size=18",
    "lens-blur portrait": "highlight-threshold=0.85 light-size=24",
    "lens-blur night-lights": "highlight-threshold=0.85 light-size=20",
}


@pytest.mark.parametrize("title", recorded("stock-presets.json"))
def test_stock_presets_keep_their_meaning(title):
    assert_preset_means(title, f"{recorded('stock-presets.json')[title]} {RETUNED.get(title, '')}")


def saved_presets():
    saved = configparser.ConfigParser(interpolation=None)
    saved.read(RELEASED / "presets.ini", "utf-8")
    return {title: saved[title]["options"] for title in saved.sections() if title != "Tally"}


@pytest.mark.parametrize("title", saved_presets())
def test_saved_presets_open(title):
    Path("config/gimp-tally").mkdir(parents=True)
    shutil.copy(RELEASED / "presets.ini", "config/gimp-tally")
    assert_preset_means(title, saved_presets()[title])


def signatures(gimp):
    """Each plug-in procedure's arguments and results as `NAME TYPE`, from GIMP's own register."""
    found = {}
    register = (gimp.profile / "pluginrc").read_text("latin-1")
    for text in register.split('(proc-def "')[1:]:
        if not text.startswith("plug-in-tally-"):
            continue
        count = int(re.search(r"^ +(\d+) \d+$", text, re.M)[1])
        pattern = r'\(proc-arg \d+ "\w+" "(\w+)"' if gimp.version == 3 else r"\(proc-arg (\d+)"
        values = [f"{name} {kind}" for kind, name in re.findall(pattern + ' "([^"]*)"', text)]
        found[text.split('"')[0]] = {"arguments": values[:count], "results": values[count:]}
    return found


def report_fields_in(gimp, procedures):
    needs = {
        "plug-in-tally-lines": "min-votes=20",
        "plug-in-tally-straighten": "min-confidence=0",
        "plug-in-tally-warp": "depth=map",
    }
    calls = "".join(
        f'(note "{name}" (cadr (call {name} layer "{needs.get(name, "")}")))' for name in procedures
    )
    notes = gimp.run(f"""(define image (open "a.png")) (define layer (top image))
      (add-layer image "map.png" "map") {calls}""")
    return {name: json_fields(json.loads(notes[name])) for name in procedures}


def test_procedures_keep_their_arguments_in_order_and_their_reports(gimp):
    released = recorded(f"gimp{gimp.version}.json")
    fields, offered = report_fields_in(gimp, released), signatures(gimp)
    for name, old in released.items():
        arguments, results = offered[name]["arguments"], offered[name]["results"]
        # GIMP 2.10 has no defaults, so even a last argument cannot be added.
        assert arguments[: len(old["arguments"]) if gimp.version == 3 else None] == old["arguments"]
        assert results[: len(old["results"])] == old["results"]
        assert fields[name] >= set(old["fields"])


def test_folder_procedures_keep_their_arguments_in_order(gimp):
    Path("in").mkdir()
    shutil.copy("a.png", "in")
    gimp.run("""(define in (in-folder "in"))
      (script-fu-tally-straighten-folder in (in-folder "level") "angle=3")
      (script-fu-tally-texture-folder in (in-folder "features.csv") "features=asm")
      (script-fu-tally-filter-folder "splat" in (in-folder "stars") "shape=star")""")
    assert Path("level/a.png").exists() and Path("stars/a.png").exists()
    assert Path("features.csv").read_text().startswith("file,page,status,error,asm,")
