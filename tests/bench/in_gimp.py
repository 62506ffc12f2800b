"""Each filter inside GIMP at 24 MP, beside moving its layers, starting CUDA and calling the backend."""

import os
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from findings import Finding
from on_gpu import FILTERS
from runner import Bench, Skipped, module

SIDE, RUNS = 4899, 3

# Each result is removed again, so that every call finds the same image.
SCRIPT = """
(define image (open "photo.png"))
(define layer (top image))
(gimp-image-undo-disable image)
(gimp-item-set-name layer "photo")
(define (now) (let ((time (gettimeofday))) (+ (* 1000.0 (car time)) (/ (cadr time) 1000.0))))
(define (time key procedure options)
  (let ((start (now)))
    (call procedure layer options)
    (note key (- (now) start)))
  (if (not (= layer (top image))) (gimp-image-remove-layer image (top image))))
"""


def write_photograph(bench: Bench, file: str, side: int) -> str:
    """As a PNG file. It says what that holds."""
    inputs = bench.inputs_of("texture", f"--side={side}")
    picture = module("PIL.Image").fromarray(inputs.image[:side, :side])
    picture.save(bench.folder / file, compress_level=0)
    return inputs.description


def gimp_version() -> int:
    console = shutil.which("gimp-console")
    return 3 if console and b"version 3" in subprocess.check_output([console, "--version"]) else 2


def run_script(bench: Bench, script: str, **variables: str) -> dict[str, float]:
    """The median of each of its notes. What GIMP prints is left in gimp.log."""
    console, version = shutil.which("gimp-console"), gimp_version()
    programs = [each for folder in bench.plug_ins for each in folder.glob(f"gimp{version}/*")]
    if not console or not programs:
        raise Skipped("GIMP or its plug-ins are not here.")
    profile = bench.folder / "profile"
    for program in programs:
        shutil.copytree(program, profile / "plug-ins" / program.name, dirs_exist_ok=True)
    prelude = (Path(__file__).parents[1] / "gimp" / "prelude.scm").read_text()
    setting = f'(define gimp3? #{"t" if version == 3 else "f"}) (define folder "{bench.folder}")'
    (bench.folder / "script.scm").write_text(
        f"{setting}\n{prelude}{script}(close-output-port notes)"
    )
    ending = (
        ["--batch-interpreter=plug-in-script-fu-eval", "--quit"]
        if version == 3
        else ["-b", "(gimp-quit 1)"]
    )
    command = [console, "-n", "-d", "-f", "-b", f'(load "{bench.folder}/script.scm")', *ending]
    environment = os.environ | variables | {f"GIMP{version}_DIRECTORY": str(profile)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    (bench.folder / "gimp.log").write_text(done.stdout + done.stderr)
    notes = [line.split() for line in (bench.folder / "notes.txt").read_text().splitlines()]
    if len(notes) < script.count('(time "'):
        raise RuntimeError(done.stderr)
    return {
        key: statistics.median(float(time) for other, time in notes if other == key)
        for key, _ in notes
    }


def whole_calls(bench: Bench) -> Iterator[Finding]:
    backend, script = {}, SCRIPT
    for name in bench.chosen(*FILTERS):
        timings = [bench.time_one(name, "--cold=cuda", f"--side={SIDE}") for _ in range(RUNS)]
        backend[name], timing = statistics.median(each["call_ms"] for each in timings), timings[0]
        maps = round(timing["output_mb"] / timing["megapixels"] / 4)
        layers = {
            "texture": f"layers={maps} bands=2",
            "cooccurrence": "layers=0",
            "straighten": "layers=0",
        }
        depth = "depth=photo" if name == "warp" else ""
        script += RUNS * (
            f'(time "{name}" plug-in-tally-{name} "device=cuda {depth}")\n'
            f'(time "{name}-moving" plug-in-tally-move-layers "{layers.get(name, "")}")\n'
        )
    if not backend:
        return
    picture = write_photograph(bench, "photo.png", SIDE)
    times = run_script(bench, script)
    for name, call in backend.items():
        parts = {"moving_ms": times[f"{name}-moving"], "start_and_call_ms": call}
        yield Finding(
            "gimp",
            name,
            times[name],
            "ms",
            "moving, starting and calling",
            sum(parts.values()),
            0.8,
            input=picture,
            details=parts,
        )
