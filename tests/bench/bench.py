#!/usr/bin/env python3
"""Times Tally beside its peers on this machine, prints the ratios and writes them as JSON."""

import argparse
import importlib.util
import json
import math
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

Row = dict[str, Any]

SIDE = 4096
MIN_VOTES = 400
GRASS_SIDES = {"T7": 512, "T31": 256}


def time_tally(program: Path, *arguments: str) -> list[Row]:
    done = subprocess.run([program, *arguments], capture_output=True, text=True)
    if "no CUDA device" in done.stderr:
        print("GPU: skipped.", done.stderr.partition(": ")[2].strip())
    elif done.returncode != 0:
        raise SystemExit(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]


def cpu_seconds(command: list[str]) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run(command, check=True, capture_output=True)
    return used() - before


def grass_rate(program: Path, workload: str) -> float:
    """Megapixels per CPU-second of r.texture on a crop, less the time of starting and importing."""
    side, window = GRASS_SIDES[workload], int(workload[1:])
    with tempfile.TemporaryDirectory() as folder:
        samples = save_input(program, workload, side, folder)
        samples.write_bytes(bytes(value >> 3 for value in samples.read_bytes()))
        load = (
            f"r.in.bin input='{samples}' output=a bytes=1 rows={side} cols={side} "
            f"north={side} south=0 east={side} west=0 && g.region raster=a"
        )
        measure = (
            f"r.texture input=a output=t size={window} method=asm,contrast,corr,var,idm,entr,sa"
        )
        grass = ["grass", "--tmp-location", "XY", "--exec", "sh", "-c"]
        seconds = cpu_seconds([*grass, f"{load} && {measure}"]) - cpu_seconds([*grass, load])
    return (side - window + 1) ** 2 / 1e6 / seconds


def save_input(program: Path, workload: str, side: int, folder: str) -> Path:
    samples = Path(folder) / "samples"
    subprocess.run([program, f"--side={side}", f"--save-input={samples}", workload], check=True)
    return samples


def opencv_rate(program: Path, workload: str) -> float:
    """Megapixels per CPU-second of HoughLines, on the same edge map."""
    import cv2
    import numpy

    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as folder:
        edges = numpy.fromfile(save_input(program, workload, SIDE, folder), numpy.uint8)
    times = []
    for _ in range(3):
        start = time.process_time()
        cv2.HoughLines(edges.reshape(SIDE, SIDE), 1, math.pi / int(workload[1:]), MIN_VOTES)
        times.append(time.process_time() - start)
    return SIDE**2 / 1e6 / statistics.median(times)


def npp_milliseconds(program: Path) -> float | None:
    with tempfile.TemporaryDirectory() as folder:
        timer = Path(folder) / "npp-hough"
        build = [
            "nvcc",
            str(Path(__file__).parent / "npp-hough.cu"),
            "-lnppif",
            "-lnppc",
            "-o",
            str(timer),
        ]
        if not shutil.which("nvcc") or subprocess.run(build, capture_output=True).returncode != 0:
            return None
        samples = save_input(program, "H180", SIDE, folder)
        return float(subprocess.check_output([str(timer), str(samples), str(SIDE), str(MIN_VOTES)]))


def gpu_rows(program: Path, workloads: list[str], inputs: str) -> list[Row]:
    rows = time_tally(program, f"--inputs={inputs}", *workloads)
    for row in rows:
        if (row["workload"], row["input"]) != ("H180", "photo"):
            continue
        if milliseconds := npp_milliseconds(program):
            row.update(peer="NPP", peer_ms=milliseconds, times_peer=milliseconds / row["kernel_ms"])
        else:
            print("NPP: skipped, as nvcc cannot build with it.")
    return rows


def cpu_rows(program: Path, workloads: list[str]) -> list[Row]:
    peers = [
        ("GRASS r.texture", shutil.which("grass"), grass_rate, list(GRASS_SIDES)),
        ("OpenCV HoughLines", importlib.util.find_spec("cv2"), opencv_rate, ["H180", "H1800"]),
    ]
    rows = []
    for peer, installed, rate_of, its_workloads in peers:
        if not installed:
            print(f"{peer}: skipped, as it is not installed.")
            continue
        for workload in [name for name in its_workloads if name in (workloads or its_workloads)]:
            (row,) = time_tally(program, "--cpu", "--runs=3", workload)
            rate = rate_of(program, workload)
            row.update(
                peer=peer, peer_mp_per_cpu_second=rate, times_peer=row["mp_per_cpu_second"] / rate
            )
            rows.append(row)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help="the built tests/bench/bench")
    parser.add_argument("--json", type=Path, help="where to write the figures")
    parser.add_argument("--inputs", default="photo,constant,noise", help="for the GPU")
    parser.add_argument("workloads", nargs="*", help="all, if none is named")
    parser.add_argument("--only", choices=["gpu", "cpu"])
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    rows = []
    if arguments.only != "cpu":
        rows += gpu_rows(program, arguments.workloads, arguments.inputs)
    if arguments.only != "gpu":
        rows += cpu_rows(program, arguments.workloads)
    for row in rows:
        print(
            "  ".join(
                f"{key} {value:.4g}" if isinstance(value, float) else str(value)
                for key, value in row.items()
            )
        )
    if arguments.json:
        arguments.json.write_text(json.dumps(rows, indent=1) + "\n")


if __name__ == "__main__":
    main()
