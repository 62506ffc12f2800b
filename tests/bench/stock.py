"""Every filter's defaults and stock presets on photographs: calls, commands and FP64."""

import csv
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from findings import LIMIT, Finding, Timing
from on_gpu import ceilings, whole_call
from runner import Bench, Skipped, module

SAMPLES = "rgb8", "rgba8", "rgb-float", "rgba-float"
MOST_RUNS, ENOUGH_SECONDS = 3, 0.5

# A GeForce spends as long on a warp with one active thread as on a full one.
FP64_WARPS, WARP_SIZE, MOST_FP64 = "smsp__inst_executed_pipe_fp64.sum", 32, 16


def cpu_call(timing: Timing) -> Finding:
    return Finding(
        "stock-cpu",
        timing["workload"],
        timing["cpu_call_ms"],
        "ms",
        case=timing["samples"],
        input=timing["description"],
        details={name: timing[name] for name in ["megapixels", "threads", "cpu_runs", "unchanged"]},
    )


def calls(bench: Bench) -> Iterator[Finding]:
    try:
        bench.time_one("Canny", "--side=32", "--runs=1")
    except Skipped as why:
        print(f"stock: only the CPU is timed. {why}")
        parts = ["cpu", "cpu"]
    else:
        ceilings(bench.program, bench.folder)  # while the card is idle
        parts = ["cpu,call,kernels", "cpu,call"]
    for timed, kinds in zip(parts, [SAMPLES[:1], SAMPLES[1:]], strict=True):
        flags = f"--time={timed}", f"--samples={','.join(kinds)}", "--threads=0"
        for timing in bench.time(bench.stock(), *flags, "--runs=3", "--seconds=0.1"):
            yield cpu_call(timing)
            if "call_ms" in timing:
                yield whole_call(bench, "stock-gpu", timing)


def command_for(bench: Bench, name: str) -> tuple[list[str | Path], str]:
    """A JPEG file is taken as the camera wrote it. Maps are 8-bit PNG files."""
    pillow, inputs = module("PIL.Image"), bench.inputs_of(name)
    photograph = bench.photograph_for(name)
    jpeg = photograph.original if photograph and not bench.side else None
    if not jpeg or jpeg.suffix.lower() not in (".jpg", ".jpeg"):
        jpeg = bench.folder / "input.jpg"
        pillow.fromarray(inputs.image).save(jpeg, quality=92)
    options = dict(inputs.options)
    for option, values in inputs.maps.items():
        options[option] = str(bench.folder / f"{option}.png")
        grey = values >> 8 if values.dtype == "uint16" else values * 255
        pillow.fromarray(grey.astype("uint8")).save(options[option], compress_level=1)
    output = bench.folder / "results" / ("{sheet}.jpg" if "max-sheets" in options else "1.jpg")
    flags = [f"--{option}={value}" for option, value in options.items()]
    return [
        bench.command(),
        bench.workloads[name]["filter"],
        *flags,
        jpeg,
        output,
    ], inputs.description


def commands(bench: Bench) -> Iterator[Finding]:
    results = bench.folder / "results"
    for name in bench.stock():
        command, description = command_for(bench, name)
        times: list[float] = []
        while len(times) < MOST_RUNS and sum(times) < ENOUGH_SECONDS:
            shutil.rmtree(results, ignore_errors=True)
            results.mkdir()
            start = time.perf_counter()
            done = subprocess.run(command, capture_output=True, text=True)
            times.append(time.perf_counter() - start)
            if done.returncode or not (results / "1.jpg").exists():
                raise RuntimeError(f"{command} failed: {done.stderr}")
        milliseconds, details = 1e3 * statistics.median(times), {"runs": len(times)}
        yield Finding("commands", name, milliseconds, "ms", input=description, details=details)


def profiled_launches(log: Path) -> list[tuple[str, float]]:
    """Each launch's kernel and count, in order."""
    lines = log.read_text().splitlines()
    rows = csv.DictReader(line for line in lines if line.startswith('"'))
    return [(row["Kernel Name"], float(row["Metric Value"].replace(",", ""))) for row in rows]


def double_instructions(bench: Bench) -> Iterator[Finding]:
    if not shutil.which("ncu"):
        raise Skipped("Nsight Compute is not installed")
    log = bench.folder / "ncu.csv"
    profiler = [
        "ncu",
        f"--metrics={FP64_WARPS}",
        "--csv",
        "--print-units=base",
        f"--log-file={log}",
    ]
    profiler += ["--clock-control=none", "--cache-control=none", "--force-overwrite"]
    for names in bench.by_photograph(bench.stock()).values():
        timings = list(
            bench.time(names, "--time=once", "--samples=rgb8,srgb-float", under=profiler)
        )
        launches = profiled_launches(log)
        if not launches or len(launches) != sum(timing["launches"] for timing in timings):
            raise RuntimeError(f"ncu did not count every launch:\n{log.read_text()[:1000]}")
        for timing in timings:
            by_kernel: dict[str, float] = {}
            for _ in range(timing["launches"]):
                kernel, warps = launches.pop(0)
                a_pixel = WARP_SIZE * warps / (timing["width"] * timing["height"])
                by_kernel[kernel] = by_kernel.get(kernel, 0) + a_pixel
            yield Finding(
                "fp64",
                timing["workload"],
                sum(by_kernel.values()),
                "a pixel",
                LIMIT,
                MOST_FP64,
                1,
                case=timing["samples"],
                input=timing["description"],
                details={kernel: count for kernel, count in by_kernel.items() if count >= 1},
            )
