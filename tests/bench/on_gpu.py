"""Tally's kernels and whole calls beside NPP, glcm-cupy, the baselines and the card's ceilings."""

import dataclasses
import json
import math
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from findings import MIN_VOTES, Bench, Finding, Skipped, Timing
from on_cpu import module, samples_of

BASELINES = {
    "T7": ("a global atomic per pair", None),
    "T31": ("a global atomic per pair", None),
    "M": ("a global atomic per pair", 150),
    "H1800": ("a block per angle", 1.3),
    "S": ("a device copy", 0.5),
    "L8": ("a float atomic per tap", 1),
    "L32": ("a float atomic per tap", 4),
    "L100": ("a float atomic per tap", 10),
    "W": ("bilinear float atomics", 1),
}
WORKLOADS = [
    "T7",
    "T31",
    "M",
    "H180",
    "H1800",
    "Canny",
    "Canny-unsmoothed",
    "S",
    "L8",
    "L32",
    "L100",
    "W",
]
FILTERS = ["texture", "cooccurrence", "lines", "straighten", "splat", "lens-blur", "warp"]

# What each is compared with. Their work is counted by updates().
CHANGES = {
    "T7-64-levels": "T7",
    "T7-256-levels": "T7",
    "T7-all-features": "T7",
    "T7-wide": "T7",
    "T31-64-levels": "T31",
    "T101": "T31",
    "H180-wide": "H180",
    "L32-wide": "L32",
    "L500": "L100",
}


def updates(timing: Timing) -> float:
    """Millions of histogram updates, pairs, votes or spans."""
    family, number = timing["workload"][0], timing["workload"].partition("-")[0][1:]
    if family == "T":
        histograms = 6 if "all-features" in timing["workload"] else 1
        return float(timing["megapixels"] * histograms * (8 * int(number) - 6))
    if family == "L":
        return float(timing["megapixels"] * (int(number) + 1))
    return float(timing.get("megavotes", timing["megapixels"]))


def compiled(bench: Bench, name: str, *libraries: str) -> Path:
    program, source = bench.folder / name, Path(__file__).with_name(f"{name}.cu")
    command = ["nvcc", "-arch=native", str(source), *libraries, "-o", str(program)]
    if not program.exists() and (
        not shutil.which("nvcc") or subprocess.run(command, capture_output=True).returncode != 0
    ):
        raise Skipped(f"nvcc cannot build {source.name}")
    return program


def npp(bench: Bench, workload: str) -> float:
    timer = compiled(bench, "npp", "-lnppif", "-lnppc")
    samples = bench.input_of(workload, 4096)
    return float(subprocess.check_output([timer, workload, samples, "4096", str(MIN_VOTES)]))


def glcm_cupy(bench: Bench, workload: str) -> float:
    """On a crop, scaled up. It has all the features but entropy."""
    cupy, window, side = module("cupy"), int(workload[1:]), 1024
    texture = module("glcm_cupy").GLCM(radius=window // 2, bin_from=32, bin_to=32, verbose=False)
    image, times = cupy.array(samples_of(bench, workload, side, "uint8") >> 3), []
    for _ in range(3):
        start = time.perf_counter()
        features = texture.run(image)
        cupy.cuda.Device().synchronize()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times) * 4096**2 / int(math.prod(features.shape[:2]))


PEERS: dict[str, tuple[str, Callable[[Bench, str], float], float]] = {
    "T7": ("glcm-cupy", glcm_cupy, 2000),
    "T31": ("glcm-cupy", glcm_cupy, 1100),
    "H180": ("NPP", npp, 6),
    "Canny": ("NPP", npp, 1),
    "Canny-unsmoothed": ("NPP", npp, 1),
}


def note_ceiling(timing: Timing, ceilings: dict[str, float]) -> None:
    """Counting is held against shared-memory atomics, and the rest against device memory."""
    name, milliseconds = timing["workload"], timing.get("step_ms", timing["kernel_ms"])
    if name[0] in "TMHL":
        # A span has two ends of about three taps, and a tap adds two words for each of four channels.
        ceiling, work = "shared atomics", updates(timing) * (48 if name[0] == "L" else 1)
    else:
        ceiling, work = "device memory", timing["input_mb"] + timing["output_mb"]
    timing.update(ceiling=ceiling, share_of_ceiling=work / milliseconds / ceilings[ceiling])


def kernel_findings(bench: Bench, timing: Timing) -> Iterator[Finding]:
    name, own = timing["workload"], timing.get("step_ms", timing["kernel_ms"])
    if name in PEERS:
        peer, milliseconds, target = PEERS[name]
        try:
            yield Finding(
                "kernels", name, own, "ms", peer, milliseconds(bench, name), target, timing
            )
        except Skipped as why:
            print(f"{peer}: skipped, as {why}.")
    if name in BASELINES:
        baseline, least = BASELINES[name]
        other = timing["baseline_ms"] - (timing["kernel_ms"] - own)
        yield Finding("kernels", name, own, "ms", baseline, other, least, timing)


def kernels_and_calls(bench: Bench) -> Iterator[Finding]:
    timings = [bench.time(name)[0] for name in bench.chosen(*WORKLOADS)]
    try:
        ceilings = json.loads(subprocess.check_output([compiled(bench, "ceilings")]))
        print("Ceilings, in billions a second:", ceilings)
    except Skipped as why:
        print(f"Ceilings: skipped, as {why}.")
        ceilings = {}
    for timing in timings:
        if ceilings:
            note_ceiling(timing, ceilings)
        yield from kernel_findings(bench, timing)
    for timing in timings:
        if ceilings and not timing["workload"].startswith("Canny"):
            link = (
                timing["input_mb"] / ceilings["upload"] + timing["output_mb"] / ceilings["download"]
            )
            bound, against = max(
                (link, "its bytes on the link"), (timing["kernel_ms"], "its kernels")
            )
            yield Finding(
                "call",
                timing["workload"],
                timing["call_ms"],
                "ms",
                against,
                bound,
                0.5,
                {"ceilings": ceilings},
            )


def kernels_only(bench: Bench, *arguments: str, **variables: str) -> list[Timing]:
    return bench.time("--kernels-only", "--runs=3", *arguments, **variables)


def per_update(name: str, timing: Timing, against: str, usual: Timing, times: float) -> Finding:
    costs = [1e3 * each["kernel_ms"] / updates(each) for each in (timing, usual)]
    return Finding("cliffs", name, costs[0], "ps", against, costs[1], 1 / times, timing)


def cliffs(bench: Bench) -> Iterator[Finding]:
    for name in bench.chosen(*WORKLOADS):
        photo, *others = kernels_only(bench, "--inputs=photo,constant,noise", name)
        for other in others:
            # A flat picture has no edges to vote, so it is held to the photograph's whole time.
            other["megavotes"] = other.get("megavotes") or updates(photo)
            yield per_update(f"{name}, {other['input']}", other, "a photograph", photo, 3)
        (small,) = kernels_only(bench, name, TALLY_CUDA_SHARED_KB="48")
        yield per_update(f"{name}, 48 KB", small, "all shared memory", photo, 4)
        for change in [change for change, nearest in CHANGES.items() if nearest == name]:
            (timing,) = kernels_only(bench, change)
            yield per_update(change, timing, name, photo, 10 if "256" in change else 4)


def longest_launches(bench: Bench) -> Iterator[Finding]:
    for timing in dataclasses.replace(bench, program=bench.program.with_name("launches")).time():
        name = f"{timing['workload']}, {timing['input']}"
        yield Finding("launches", name, timing["longest_ms"], "ms", "the limit", 50, 1, timing)


def automatic_device(bench: Bench) -> Iterator[Finding]:
    """Each call is a new process, so CUDA's start counts."""
    for name in bench.chosen(*FILTERS):
        for megapixels in [0.1, 1, 10, 100]:
            side = f"--side={round(math.sqrt(megapixels * 1e6))}"
            (cuda,), (auto,) = (
                bench.time(f"--cold={device}", side, name) for device in ["cuda", "auto"]
            )
            times = {"cuda": cuda["call_ms"], "cpu": auto["cpu_call_ms"], "auto": auto["call_ms"]}
            best, device = min((times[device], device) for device in ["cuda", "cpu"])
            least = best / max(1.5 * best, best + 200)
            yield Finding(
                "auto", f"{name}, {megapixels} MP", times["auto"], "ms", device, best, least, times
            )
