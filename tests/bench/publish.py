#!/usr/bin/env python3
"""Makes the manual's tables, its chart and the README's figures from the benchmark's findings."""

import argparse
import re
import sys
from collections.abc import Callable
from pathlib import Path

import tables
from chart import chart
from findings import Finding, as_text, read_findings
from headlines import headlines
from tables import Findings

FINDINGS, PAGE = "docs/reference/performance.json", "docs/reference/performance.md"
CHART = "docs/pictures/performance.svg"

# Each stands between <!-- bench NAME --> and <!-- end -->.
BLOCKS: dict[str, dict[str, Callable[[Findings], str]]] = {
    "README.md": {"headlines": headlines},
    PAGE: {
        "runs": tables.runs,
        "stock": tables.stock,
        "gpu": tables.gpu,
        "cpu": tables.beside("cpu", "Workload"),
        "threads": tables.threads,
        "live": tables.live,
        "gimp": tables.plug_ins,
        "objects": tables.beside("objects", "Milliseconds of CPU each"),
        "auto": tables.automatic,
        "launches": tables.launches,
        "cliffs": tables.cliffs,
        "scale": tables.scale,
    },
    "docs/reference/python.md": {
        "python": tables.device_arrays,
        "patches": tables.patches,
        "pieces": tables.pieces,
    },
    "docs/reference/straighten.md": {"pages": tables.beside("pages", "Milliseconds of CPU")},
}

# How the page's list of missed targets begins an item.
TOPICS = {
    "kernels": "Kernels, {name}",
    "cpu": "One core, beside {peer}",
    "live": "Live filters",
    "calls": "Whole calls",
    "stock-gpu": "Whole calls",
    "fp64": "FP64",
    "threads": "All cores",
    "gimp": "Plug-ins",
    "python": "Device arrays",
    "patches": "Python's overhead",
    "pieces": "Regions",
    "objects": "Objects",
    "auto": "Choosing the device",
    "launches": "Launches",
    "cliffs": "Cliffs",
}


def filled(file: Path, blocks: dict[str, Callable[[Findings], str]], findings: Findings) -> str:
    text = file.read_text()
    for name, make in blocks.items():
        before, start, rest = text.partition(f"<!-- bench {name} -->\n")
        _, end, after = rest.partition("<!-- end -->\n")
        if not start or not end:
            raise SystemExit(f"{file} has no place for {name}")
        text = f"{before}{start}{make(findings)}\n{end}{after}"
    return text


def unfit_rows(findings: Findings) -> list[str]:
    return tables.distinct(
        f"The figures of {each.section} are from no commit's full run: {each.commit}"
        for each in findings
        if not re.fullmatch("[0-9a-f]{7,40}", each.commit) or not each.machine
    )


def unexplained_misses(page: str, findings: Findings) -> list[str]:
    """Each missed target needs its bottleneck, and one that is met again loses it."""

    def topic(finding: Finding) -> str:
        return TOPICS[finding.section].format(name=finding.name, peer=finding.against)

    explained = re.findall(r"^- \*\*(.+?):\*\* \S", page.partition("## Missed targets")[2], re.M)
    missed = tables.distinct(topic(each) for each in findings if each.missed)
    met = {topic(each) for each in findings if each.target} - set(missed)
    return [
        *(f"{PAGE} lacks the item “- **{each}:** …”" for each in missed if each not in explained),
        *(f"{PAGE} explains “{each}”, which is met" for each in explained if each in met),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("runs", type=Path, nargs="*", help="files of bench.py, which replace the published figures")
    add("--check", action="store_true", help="write nothing, and fail if a page is stale")
    add("--top", type=Path, default=Path(__file__).parents[2], help="the folder with README.md")
    arguments = parser.parse_args()
    top = arguments.top
    merged = (each for run in arguments.runs or [top / FINDINGS] for each in read_findings(run))
    findings = list({each.key: each for each in merged}.values())
    if unfit := unfit_rows(findings):
        raise SystemExit("\n".join(unfit))
    made = {name: filled(top / name, blocks, findings) for name, blocks in BLOCKS.items()}
    made |= {FINDINGS: as_text(findings), CHART: chart(findings)}
    problems = unexplained_misses(made[PAGE], findings)
    for name, text in made.items():
        if not arguments.check:
            (top / name).write_text(text)
        elif (top / name).read_text() != text:
            problems.append(f"{name} is stale; run tests/bench/publish.py")
    print(*problems, sep="\n", end="\n" if problems else "", file=sys.stderr)
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
