"""A figure of the benchmark, and the one form in which figures are stored."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

Timing = dict[str, Any]

LIMIT = "the limit"


@dataclass(frozen=True)
class Finding:
    """What Tally takes, and what something else does. The target is the least ratio of the two."""

    section: str
    name: str
    tally: float
    unit: str
    against: str = ""
    other: float | None = None
    target: float | None = None
    case: str = ""
    input: str = ""
    extrapolated: bool = False  # `other` is, from a smaller picture
    details: Timing = field(default_factory=dict)
    commit: str = ""
    machine: str = ""

    @property
    def key(self) -> tuple[str, ...]:
        return self.section, self.name, self.case, self.against

    @property
    def ratio(self) -> float:
        """How many times as fast Tally is."""
        assert self.other is not None
        return self.other / self.tally if self.tally else float("inf")

    @property
    def missed(self) -> bool:
        return self.target is not None and self.ratio < self.target

    def __str__(self) -> str:
        line = (
            f"{self.section:<10}{self.name + ' ' + self.case:<36}{self.tally:>9.4g} {self.unit:<8}"
        )
        if self.other is not None:
            line += f"{self.against:<26}{self.other:>9.4g}{self.ratio:>9.3g}×"
        if self.target is not None:
            line += f"  target {self.target:.4g}: {'MISSED' if self.missed else 'met'}"
        return line


def rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: rounded(each) for name, each in value.items()}
    return float(f"{value:.5g}") if isinstance(value, float) else value


def as_text(findings: Iterable[Finding]) -> str:
    """A later finding replaces an earlier one of its key. The checksum shows an edit by hand."""
    lines = []
    for finding in {each.key: each for each in findings}.values():
        row = rounded(asdict(finding))
        lines.append(json.dumps(row | {"checksum": f"{zlib.crc32(json.dumps(row).encode()):08x}"}))
    return "[\n" + ",\n".join(lines) + "\n]\n"


def read_findings(file: Path) -> list[Finding]:
    text = file.read_text()
    try:
        findings = [
            Finding(**{name: value for name, value in row.items() if name != "checksum"})
            for row in json.loads(text)
        ]
        if as_text(findings) == text:
            return findings
    except (TypeError, ValueError):
        pass
    raise SystemExit(f"{file} is not as bench.py wrote it")
