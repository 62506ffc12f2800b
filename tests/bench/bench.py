#!/usr/bin/env python3
"""Times Tally beside its peers on this machine, prints the ratios and writes them as JSON."""

import argparse
import dataclasses
import json
import tempfile
from pathlib import Path

import in_gimp
import on_cpu
import on_gpu
from chart import chart
from findings import Bench, Skipped

PARTS = {
    "gpu": on_gpu.kernels_and_calls,
    "cliffs": on_gpu.cliffs,
    "auto": on_gpu.automatic_device,
    "gimp": in_gimp.whole_calls,
    "cpu": on_cpu.beside_peers,
    "threads": on_cpu.scaling,
}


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
    earlier = (
        json.loads(arguments.json.read_text()) if arguments.json and arguments.json.exists() else []
    )
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(
            arguments.program.resolve(), Path(folder), arguments.workloads, arguments.plug_ins
        )
        for part in arguments.only or PARTS:
            try:
                for finding in PARTS[part](bench):
                    print(finding, flush=True)
                    rows.append(dataclasses.asdict(finding) | {"ratio": finding.ratio})
            except Skipped as why:
                print(f"{part}: skipped. {why}")
    renewed = {(each["section"], each["name"]) for each in rows}
    rows += [each for each in earlier if (each["section"], each["name"]) not in renewed]
    if arguments.json:
        arguments.json.write_text("[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n")
    if arguments.chart:
        arguments.chart.write_text(chart(rows))


if __name__ == "__main__":
    main()
