#!/usr/bin/env python3
"""Times Tally beside its peers on this machine, prints the ratios and writes them as JSON."""

import argparse
import json
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

Row = dict[str, Any]

CPU_SIDE = 2048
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
        samples = Path(folder) / "samples"
        subprocess.run([program, f"--side={side}", f"--save-input={samples}", workload], check=True)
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


def cpu_rows(program: Path) -> list[Row]:
    rows = time_tally(program, "--cpu", "--runs=5", f"--side={CPU_SIDE}", *GRASS_SIDES)
    if not shutil.which("grass"):
        print("GRASS r.texture: skipped, as it is not installed.")
        return rows
    for row in rows:
        row["peer"] = "GRASS r.texture"
        row["peer_mp_per_cpu_second"] = grass_rate(program, row["workload"])
        row["times_peer"] = row["mp_per_cpu_second"] / row["peer_mp_per_cpu_second"]
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help="the built tests/bench/bench")
    parser.add_argument("--json", type=Path, help="where to write the figures")
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    rows = time_tally(program, "--inputs=photo,constant,noise") + cpu_rows(program)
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
