"""Tally's kernels and whole calls beside their limits, NPP, glcm-cupy and plain kernels."""

import json
import math
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from findings import LIMIT, Finding, Timing
from runner import MIN_VOTES, Bench, Skipped, module

KERNEL_LIMITS_MS = {
    "T7": 2,
    "T31": 5,
    "lines-16MP": 4,
    "L32": 2,
    "L100": 5,
    "L60-24MP": 25,
    "glow": 5,
    "G500": 150,
}
# For these the kernels' time is that within the call, whose tiles repeat their halos.
CALL_LIMITS_MS = {"L60-24MP": 50}
OTHER_WORKLOADS = ["L8", "L32-alpha", "L100-alpha", "M", "S", "W", "H180", "H1800"]
ONLY_KERNELS = ["Canny", "Canny-unsmoothed"]
BASELINES = {
    "M": ("a global atomic per pair", 150),
    "H1800": ("a block per angle", 1.3),
    "S": ("a device copy", 0.5),
    "L8": ("a float atomic per tap", 1),
    "L32": ("a float atomic per tap", 4),
    "L100": ("a float atomic per tap", 10),
    "W": ("bilinear float atomics", 1),
}
FILTERS = ["texture", "cooccurrence", "lines", "straighten", "splat", "lens-blur", "warp"]

# What each is compared with. Their work is counted by updates().
CHANGES = {
    "T7-64-levels": "T7",
    "T7-256-levels": "T7",
    "T7-all-features": "T7",
    "T7-wide": "T7",
    "T31-64-levels": "T31",
    "T31-256-levels": "T31",
    "T101": "T31",
    "H180-wide": "H180",
    "L32-wide": "L32",
    "L500": "L100",
    "warp shift=1000,0": "warp",
    "warp shift=1000,1000": "warp",
    "straighten angle=45": "straighten angle=5",
    "select-texture window=10": "select-texture",
    "select-texture window=1000": "select-texture",
}


def compiled(built: Path, scratch: Path, name: str, *libraries: str) -> Path:
    """One that lies beside the bench program is taken as it is."""
    if (ready := built.with_name(name)).exists():
        return ready
    program, source = scratch / name, Path(__file__).with_name(f"{name}.cu")
    command = ["nvcc", "-arch=native", str(source), *libraries, "-o", str(program)]
    if not program.exists() and (
        not shutil.which("nvcc") or subprocess.run(command, capture_output=True).returncode != 0
    ):
        raise Skipped(f"nvcc cannot build {source.name}")
    return program


@cache
def ceilings(built: Path, scratch: Path) -> dict[str, float]:
    """In GB/s, or none if they cannot be measured."""
    try:
        return dict(json.loads(subprocess.check_output([compiled(built, scratch, "ceilings")])))
    except (Skipped, subprocess.CalledProcessError) as why:
        print(f"Ceilings: skipped. {why}")
        return {}


def whole_call(bench: Bench, section: str, timing: Timing) -> Finding:
    """It may take twice as long as its kernels, or as its input and output on the pinned link."""
    rates, bound = ceilings(bench.program, bench.folder), None
    names = ["megapixels", "runs", "kernel_ms", "tiled_kernel_ms", "unchanged"]
    details = {name: timing[name] for name in names if name in timing}
    if rates and "kernel_ms" in timing:
        link = timing["input_mb"] / rates["upload"] + timing["output_mb"] / rates["download"]
        bound, details["link_ms"] = 2 * max(link, timing["kernel_ms"]), link
    bound = CALL_LIMITS_MS.get(timing["workload"], bound)
    return Finding(
        section,
        timing["workload"],
        timing["call_ms"],
        "ms",
        LIMIT,
        bound,
        1 if bound else None,
        case=timing["samples"],
        input=timing["description"],
        details=details,
    )


def kernels_beside(
    timing: Timing, against: str, other: float | None, target: float | None, scaled: bool = False
) -> Finding:
    name = timing["workload"]
    own = timing.get("step_ms", timing["kernel_ms"])
    if name in CALL_LIMITS_MS:
        own = timing["tiled_kernel_ms"]
    return Finding(
        "kernels",
        name,
        own,
        "ms",
        against,
        other,
        target,
        input=timing["description"],
        extrapolated=scaled,
    )


def npp(bench: Bench, workload: str) -> float:
    timer = compiled(bench.program, bench.folder, "npp", "-lnppif", "-lnppc")
    image, file = bench.inputs_of(workload).image, bench.folder / "npp-input"
    image.tofile(file)
    return float(subprocess.check_output([timer, workload, file, str(len(image)), str(MIN_VOTES)]))


def glcm_cupy(bench: Bench, workload: str) -> float:
    """On a crop, scaled up. It has all the features but entropy."""
    cupy, window, whole = module("cupy"), int(workload[1:]), bench.workloads[workload]
    texture = module("glcm_cupy").GLCM(radius=window // 2, bin_from=32, bin_to=32, verbose=False)
    image = cupy.array(bench.inputs_of(workload, "--side=1024").image >> 3)
    texture.run(image[:256, :256].copy())
    cupy.cuda.Device().synchronize()
    start = time.perf_counter()
    features = texture.run(image)
    cupy.cuda.Device().synchronize()
    scale = whole["width"] * whole["height"] / math.prod(features.shape[:2])
    return float(1e3 * (time.perf_counter() - start) * scale)


PEERS: dict[str, tuple[str, Callable[[Bench, str], float], float]] = {
    "H180": ("NPP", npp, 6),
    "Canny": ("NPP", npp, 1),
    "Canny-unsmoothed": ("NPP", npp, 1),
    "T7": ("glcm-cupy", glcm_cupy, 2000),
    "T31": ("glcm-cupy", glcm_cupy, 1100),
}


def targets(bench: Bench) -> Iterator[Finding]:
    names = bench.chosen(*KERNEL_LIMITS_MS, *OTHER_WORKLOADS, *ONLY_KERNELS)
    for name, rate in ceilings(bench.program, bench.folder).items():
        yield Finding("ceilings", name, rate, "GB/s")
    for timing in bench.time(names, "--runs=7", "--seconds=0.4"):
        limit = KERNEL_LIMITS_MS.get(timing["workload"])
        yield kernels_beside(timing, LIMIT, limit, 1 if limit else None)
        if timing["workload"] not in ONLY_KERNELS:
            yield whole_call(bench, "calls", timing)


def peers(bench: Bench) -> Iterator[Finding]:
    for timing in list(bench.time(bench.chosen(*PEERS), "--time=kernels", "--runs=5")):
        peer, milliseconds, target = PEERS[timing["workload"]]
        try:
            other = milliseconds(bench, timing["workload"])
        except Skipped as why:
            print(f"{peer}: skipped. {why}")
        else:
            yield kernels_beside(timing, peer, other, target, milliseconds is glcm_cupy)


def baselines(bench: Bench) -> Iterator[Finding]:
    flags = "--time=kernels,baseline", "--runs=5", "--seconds=0.1"
    for timing in bench.time(bench.chosen(*BASELINES), *flags):
        baseline, least = BASELINES[timing["workload"]]
        other_steps = timing["kernel_ms"] - timing.get("step_ms", timing["kernel_ms"])
        yield kernels_beside(timing, baseline, timing["baseline_ms"] - other_steps, least)


def updates(timing: Timing) -> float:
    """Millions of histogram updates, votes, spans or else pixels."""
    family, number = timing["workload"][0], timing["workload"].partition("-")[0][1:]
    if family == "T":
        histograms = 6 if "all-features" in timing["workload"] else 1
        return float(timing["megapixels"] * histograms * (8 * int(number) - 6))
    if family == "L":
        return float(timing["megapixels"] * (int(number) + 1))
    return float(timing.get("megavotes", timing["megapixels"]))


def per_update(change: str, timing: Timing, usual: Timing, times: float) -> Finding:
    # A flat picture has no edges to vote, so it is held to the photograph's whole time.
    own = 1e3 * timing["kernel_ms"] / (updates(timing) or updates(usual))
    other = 1e3 * usual["kernel_ms"] / updates(usual)
    name, picture = timing["workload"], timing["description"]
    return Finding(
        "cliffs", name, own, "ps", usual["workload"], other, 1 / times, case=change, input=picture
    )


def cliffs(bench: Bench) -> Iterator[Finding]:
    flags = "--time=kernels", "--runs=3", "--seconds=0.05"
    names = bench.chosen("T7", "T31", "L32", "L100", "W", "H180", "Canny")
    bases = bench.chosen(*dict.fromkeys([*names, *CHANGES.values()]))
    changes = [change for change, nearest in CHANGES.items() if nearest in bases]
    usual: dict[str, Timing] = {}
    for timing in bench.time([*bases, *changes], *flags):
        if nearest := CHANGES.get(name := timing["workload"]):
            yield per_update("options", timing, usual[nearest], 10 if "256" in name else 4)
        else:
            usual[name] = timing
    for timing in bench.time(names, *flags, TALLY_CUDA_SHARED_KB="48"):
        yield per_update("48 KB", timing, usual[timing["workload"]], 4)
    for timing in bench.time(names, *flags, "--inputs=constant,noise"):
        yield per_update(timing["input"], timing, usual[timing["workload"]], 3)


def longest_launches(bench: Bench) -> Iterator[Finding]:
    size = [f"--side={bench.side}"] if bench.side else []
    command = [str(bench.program.with_name("launches")), "--seconds=0.1", *size, *bench.wanted]
    for timing in bench.records(command):
        yield Finding(
            "launches",
            timing["filter"],
            timing["longest_ms"],
            "ms",
            LIMIT,
            50,
            1,
            case=f"{timing['workload']}, {timing['input']}",
            input=f"synthetic {timing['input']}",
            details={"kernel": timing["kernel"]},
        )


def automatic_device(bench: Bench) -> Iterator[Finding]:
    """Each call is a new process, so CUDA's start counts."""
    for megapixels in [1, 24, 100]:
        side = f"--side={round(math.sqrt(megapixels * 1e6))}"
        for name in bench.chosen(*FILTERS):
            cuda, auto = (bench.time_one(name, f"--cold={each}", side) for each in ["cuda", "auto"])
            times = {"cuda_ms": cuda["call_ms"], "cpu_ms": auto["cpu_call_ms"]}
            best = min(times.values())
            yield Finding(
                "auto",
                name,
                auto["call_ms"],
                "ms",
                "the faster device",
                best,
                best / max(1.5 * best, best + 200),
                case=f"{megapixels} MP",
                input=auto["description"],
                details=times,
            )
