"""What every part of the benchmark shares: running Tally, and saying how it compares."""

import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Timing = dict[str, Any]

MIN_VOTES = 400


class Skipped(Exception):
    """A peer or device is absent."""


@dataclass
class Finding:
    """Tally's time beside another. `ratio` is how many times faster Tally is."""

    section: str
    name: str
    tally: float
    unit: str
    against: str
    other: float
    target: float | None
    details: Timing = field(default_factory=dict)

    @property
    def ratio(self) -> float:
        return self.other / self.tally

    def __str__(self) -> str:
        verdict = ""
        if self.target is not None:
            verdict = (
                f"target {self.target:.4g}: {'met' if self.ratio >= self.target else 'MISSED'}"
            )
        share = self.details.get("share_of_ceiling")
        return (
            f"{self.section:<9}{self.name:<26}{self.tally:>8.4g} {self.unit:<7}"
            f"{self.against:<32}{self.other:>9.4g}{self.ratio:>9.3f}×  {verdict}"
            + (f"  {share:.0%} of {self.details['ceiling']}" if share else "")
        )


@dataclass
class Bench:
    """The built tests/bench/bench, which checks each result before it times it."""

    program: Path
    folder: Path
    wanted: list[str]
    plug_ins: list[Path]

    def chosen(self, *workloads: str) -> list[str]:
        return [name for name in workloads if name in (self.wanted or workloads)]

    def time(self, *arguments: str, **variables: str) -> list[Timing]:
        done = subprocess.run(
            [self.program, *arguments], capture_output=True, text=True, env=os.environ | variables
        )
        if "no CUDA device" in done.stderr:
            raise Skipped(done.stderr.partition(": ")[2].strip())
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def input_of(self, workload: str, side: int) -> Path:
        """A file of the bare samples."""
        samples = self.folder / "samples"
        self.time(f"--side={side}", f"--save-input={samples}", workload)
        return samples
