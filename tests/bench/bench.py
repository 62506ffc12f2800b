#!/usr/bin/env python3
"""Times Tally beside its peers on this machine, prints the ratios and writes them as JSON."""

import argparse
import dataclasses
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import at_scale
import in_gimp
import live_in_gimp
import on_cpu
import on_gpu
from chart import chart
from findings import Bench, Finding, Skipped, Timing

PARTS = {
    "gpu": on_gpu.kernels_and_calls,
    "cliffs": on_gpu.cliffs,
    "launches": on_gpu.longest_launches,
    "auto": on_gpu.automatic_device,
    "gimp": in_gimp.whole_calls,
    "live": live_in_gimp.live_filters,
    "cpu": on_cpu.beside_peers,
    "threads": on_cpu.scaling,
    "scale": at_scale.files,
}


def key_of(row: Timing) -> tuple[str, ...]:
    """Only a kernel is compared with more than one thing."""
    return row["section"], row["name"], row["against"] if row["section"] == "kernels" else ""


def findings_of(bench: Bench, parts: list[str]) -> Iterator[Finding]:
    for part in parts:
        try:
            yield from PARTS[part](bench)
        except Skipped as why:
            print(f"{part}: skipped. {why}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help="the built tests/bench/bench")
    parser.add_argument(
        "--json", type=Path, help="where to write the figures; other figures in it stay"
    )
    parser.add_argument("--chart", type=Path, help="where to draw them, as SVG")
    parser.add_argument(
        "--plug-ins",
        type=Path,
        action="append",
        default=[],
        help="a folder with gimp2 or gimp3 in it; may be repeated",
    )
    parser.add_argument("--only", choices=PARTS, action="append", help="a part; may be repeated")
    parser.add_argument("workloads", nargs="*", help="all, if none is named")
    arguments = parser.parse_args()
    file = arguments.json
    earlier = json.loads(file.read_text()) if file and file.exists() else []
    rows = {key_of(row): row for row in earlier}
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(
            arguments.program.resolve(), Path(folder), arguments.workloads, arguments.plug_ins
        )
        for finding in findings_of(bench, arguments.only or list(PARTS)):
            print(finding, flush=True)
            row = dataclasses.asdict(finding) | {"ratio": finding.ratio}
            rows[key_of(row)] = row
            # At once, since a long run may be cut short.
            if file:
                file.write_text("[\n" + ",\n".join(map(json.dumps, rows.values())) + "\n]\n")
    if arguments.chart:
        arguments.chart.write_text(chart(list(rows.values())))


if __name__ == "__main__":
    main()
