#!/usr/bin/env python3
"""Times Tally beside its peers on this machine, prints the figures and writes them as JSON."""

import argparse
import dataclasses
import importlib
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterator
from pathlib import Path

from findings import Finding, as_text, read_findings
from runner import Bench, Skipped

# A module is imported when its part runs, since each needs other packages.
PARTS = {
    "gpu": "on_gpu.targets",
    "stock": "stock.calls",
    "commands": "stock.commands",
    "fp64": "stock.double_instructions",
    "python": "from_python.on_device",
    "pieces": "from_python.pieces",
    "patches": "from_python.patches",
    "threads": "on_cpu.scaling",
    "live": "live_in_gimp.live_filters",
    "gimp": "in_gimp.whole_calls",
    "peers": "on_gpu.peers",
    "baselines": "on_gpu.baselines",
    "launches": "on_gpu.longest_launches",
    "auto": "on_gpu.automatic_device",
    "cliffs": "on_gpu.cliffs",
    "cpu": "on_cpu.beside_peers",
    "objects": "objects.beside_pictologics",
    "pages": "page_speed.beside_leptonica",
    "scale": "at_scale.files",
}


def output_of(*command: str) -> str:
    if not shutil.which(command[0]):
        return ""
    done = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True)
    return "" if done.returncode else done.stdout.strip()


def this_commit() -> str:
    changes = output_of("git", "status", "--porcelain", "--untracked-files=no")
    commit = output_of("git", "rev-parse", "--short=10", "HEAD") or "unknown"
    return f"{commit}-changed" if changes else commit


def this_machine() -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    name = re.sub(r"\((R|TM)\)| Processor", "", processor[1]) if processor else platform.machine()
    cpu = f"{len(os.sched_getaffinity(0))} cores of {name}"
    gpu = output_of(
        "nvidia-smi", "--id=0", "--query-gpu=name,driver_version", "--format=csv,noheader"
    )
    return f"{gpu.replace(', ', ' (driver ')}), {cpu}" if gpu else cpu


def findings_of(bench: Bench, parts: list[str]) -> Iterator[Finding]:
    for part in parts:
        module, function = PARTS[part].split(".")
        try:
            yield from getattr(importlib.import_module(module), function)(bench)
        except (Skipped, ModuleNotFoundError) as why:
            print(f"{part}: skipped. {why}")
        except Exception:
            bench.failed = True
            print(f"{part}: FAILED\n{traceback.format_exc()}", file=sys.stderr)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--program", type=Path, required=True, help="the built tests/bench/bench")
    add("--json", type=Path, help="where to write the figures; other figures in it stay")
    add("--photos", type=Path, help="a folder like photographs.csv's; else scikit-image's are used")
    add("--plug-ins", type=Path, action="append", default=[], help="a folder with gimp2 or gimp3")
    add("--only", choices=PARTS, action="append", help="a part; may be repeated")
    add("--commit", help="the one that was built, on a machine without the repository")
    add("--side", type=int, help="try the parts on small pictures; the figures cannot be published")
    add("workloads", nargs="*", help="all, if none is named")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    file, side = arguments.json, arguments.side
    findings = read_findings(file) if file and file.exists() else []
    commit = (arguments.commit or this_commit()) + ("-trial" if side else "")
    machine = this_machine()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(
            arguments.program.resolve(),
            Path(folder),
            arguments.workloads,
            arguments.plug_ins,
            arguments.photos,
            side,
        )
        for finding in findings_of(bench, arguments.only or list(PARTS)):
            print(finding, flush=True)
            findings.append(dataclasses.replace(finding, commit=commit, machine=machine))
            # At once and in one step, since a long run may be cut short.
            if file:
                draft = file.with_suffix(".draft")
                draft.write_text(as_text(findings))
                draft.replace(file)
    return int(bench.failed)


if __name__ == "__main__":
    sys.exit(main())
