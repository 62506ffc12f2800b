"""The live filters in GIMP 3 at 24 MP, with CUDA started, beside GEGL's own."""

import base64
import dataclasses
import hashlib
import os
import re
import shutil
import struct
import subprocess
import textwrap
from collections.abc import Iterator
from pathlib import Path

from findings import LIMIT, Finding
from in_gimp import RUNS, SIDE, gimp_version, run_script, write_photograph
from runner import Bench, Skipped

RADIUS, CHECKED_SIDE, LONGEST_CALL_MS = 60, 1200, 150
START = """
(define image (open "photo.png"))
(define photo (top image))
(gimp-image-undo-disable image)
(define (now) (let ((time (gettimeofday))) (+ (* 1000.0 (car time)) (/ (cadr time) 1000.0))))
(define (time key work) (let ((start (now))) (work) (note key (- (now) start))))
(define (merge layer name . arguments)
  (apply gimp-drawable-merge-new-filter layer name "" LAYER-MODE-REPLACE 1.0 arguments))
(define (copy)
  (let ((layer (car (gimp-layer-copy photo)))) (gimp-image-insert-layer image layer 0 0) layer))
(define (export layer file)
  (file-png-export #:run-mode RUN-NONINTERACTIVE #:image image #:file (in-folder file) #:compression 0)
  (gimp-image-remove-layer image layer))
(let ((small (top (open "small.png")))) (merge small "tally:lens-blur" #:radius 2.0))
"""
# A mark across the middle makes each copy a picture that the module has not seen.
APPLY = """
(let ((layer (copy)))
  (gimp-image-select-rectangle image CHANNEL-OP-REPLACE 0 0 {mark} (height photo))
  (gimp-drawable-edit-fill layer FILL-WHITE)
  (gimp-selection-none image)
  (time "{name}" (lambda () (merge layer "{name}" {arguments})))
  (gimp-image-remove-layer image layer))
"""
# Script-Fu cannot change an attached filter, so a step replaces it, as editing one does.
STEP = """
(let ((filter (gimp-drawable-append-new-filter photo "tally:lens-blur" "" LAYER-MODE-REPLACE 1.0
                                               #:radius {radius}.0)))
  (time "step" (lambda () (gimp-item-delete (car (gimp-layer-new-from-visible image image "shown")))))
  (gimp-drawable-filter-delete (vector-ref (car (gimp-drawable-get-filters photo)) 0)))
"""


def radius_at(side: int) -> int:
    """A small picture gets a smaller one."""
    return max(RUNS + 1, RADIUS * side // SIDE)


def module_path(bench: Bench) -> str:
    modules = [each for folder in bench.plug_ins for each in folder.glob("gegl-ops/tally.so")]
    if gimp_version() != 3 or not modules:
        raise Skipped("GIMP 3 or the GEGL module is not here.")
    others = os.environ.get("GEGL_PATH", "")
    if not others and shutil.which("pkg-config"):
        call = ["pkg-config", "--variable=pluginsdir", "gegl-0.4"]
        others = subprocess.check_output(call, text=True).strip()
    return f"{others}:{modules[0].parent.resolve()}"


def run_on(device: str, bench: Bench, script: str) -> tuple[dict[str, float], str]:
    """The script's notes, and the module's log from after the small picture."""
    variables = {"GEGL_PATH": module_path(bench), "G_MESSAGES_DEBUG": "tally"}
    times = run_script(bench, START + script, TALLY_DEVICE=device, **variables)
    log = (bench.folder / "gimp.log").read_text()
    if device == "cuda" and ("pixels on the CPU" in log or "pixels on the GPU" not in log):
        raise RuntimeError(f"The live filter did not keep to the GPU:\n{log[-3000:]}")
    return times, log.partition("microseconds\n")[2]


def digest_of_pixels(png: Path) -> str:
    data, at, digest = png.read_bytes(), 8, hashlib.sha256()
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        if kind == b"IDAT":
            digest.update(data[at + 8 : at + 8 + size])
        at += size + 12
    png.unlink()
    return digest.hexdigest()


def check_devices_agree(bench: Bench, radius: int) -> None:
    depth = base64.b64encode((bench.folder / "small.png").read_bytes()).decode()
    # Script-Fu reads no long string.
    pieces = '" "'.join(textwrap.wrap(f"data:image/png;base64,{depth}", 1000))
    calls = {
        "lens-blur": f'(merge layer "tally:lens-blur" #:radius {radius}.0)',
        "with-depth": f'(merge layer "tally:lens-blur" #:radius {radius}.0 #:depth (string-append "{pieces}"))',
        "splat": '(merge layer "tally:splat" #:shape "star" #:threshold 0.5 #:blend "add")',
        "texture": '(merge layer "tally:texture")',
        "plug-in": f'(call plug-in-tally-lens-blur layer "radius={radius} output=replace device=DEVICE")',
    }
    script = "".join(
        f'(let ((layer (copy))) (time "{name}" (lambda () {call})) (export layer "{name}.png"))\n'
        for name, call in calls.items()
    )
    digests = {}
    for device in ["cuda", "cpu"]:
        run_on(device, bench, script.replace("DEVICE", device))
        digests[device] = {name: digest_of_pixels(bench.folder / f"{name}.png") for name in calls}
    found = digests["cuda"]
    if (
        found != digests["cpu"]
        or found["lens-blur"] != found["plug-in"]
        or len({*found.values()}) != 4
    ):
        raise RuntimeError(f"The results differ where they should not, or the reverse: {digests}")
    print(f"live: the GPU gives the CPU's bytes for {', '.join(calls)}", flush=True)


def numbers_in(log: str, pattern: str) -> list[int]:
    return [int(each) for each in re.findall(pattern, log)]


def longest_call(name: str, log: str) -> Finding:
    calls = sorted(numbers_in(log, r"in (\d+) microseconds"))
    details = {"calls": len(calls)}
    return Finding("live", name, calls[-1] / 1000, "ms", LIMIT, LONGEST_CALL_MS, 1, details=details)


def applying(bench: Bench, side: int) -> Iterator[Finding]:
    blur = f"#:radius {radius_at(side)}.0"
    calls = {"gegl:invert-gamma": "", "tally:lens-blur": blur, "gegl:lens-blur": blur}
    script = "".join(
        APPLY.format(mark=run + 1, name=name, arguments=arguments)
        for run in range(RUNS)
        for name, arguments in calls.items()
    )
    times, log = run_on("cuda", bench, script)
    if sum(numbers_in(log, r"uploaded (\d+)")) < RUNS * 3 * side**2:
        raise RuntimeError("Each run should have sent its own picture to the GPU.")
    own = times["tally:lens-blur"]
    for peer, target in [("gegl:invert-gamma", 1 / 1.3), ("gegl:lens-blur", None)]:
        yield Finding("live", "applying", own, "ms", peer, times[peer], target)
    yield longest_call("longest call, applying", log)


def slider_steps(bench: Bench, side: int) -> Iterator[Finding]:
    script = "".join(STEP.format(radius=radius_at(side) - step) for step in range(RUNS))
    times, log = run_on("cuda", bench, script)
    area = side**2 / 1e6
    sent = sum(numbers_in(log, r"uploaded (\d+)")) / 3e6
    computed = sum(numbers_in(log, r"computed (\d+)")) / 1e6
    yield Finding("live", f"sent in {RUNS} steps", sent, "MP", "the picture once", area, 0.999)
    yield Finding(
        "live",
        "computed in a step",
        computed / RUNS,
        "MP",
        "each pixel once",
        area,
        0.999,
        details={"step_ms": times["step"]},
    )
    yield longest_call("longest call, stepping", log)


def live_filters(bench: Bench) -> Iterator[Finding]:
    module_path(bench)
    bench.time_one("splat", "--side=64", "--cold=cuda")  # skips without a GPU
    write_photograph(bench, "small.png", 32)
    side = bench.side or SIDE
    write_photograph(bench, "photo.png", CHECKED_SIDE)
    check_devices_agree(bench, radius_at(min(side, CHECKED_SIDE)))
    picture = write_photograph(bench, "photo.png", side)
    for measure in [applying, slider_steps]:
        for finding in measure(bench, side):
            yield dataclasses.replace(finding, input=picture)
