"""Draws the findings that have a peer, as an SVG chart."""

import html
import math
from collections.abc import Sequence

from findings import LIMIT, Finding

TITLES = {"kernels": "GPU kernels", "cpu": "One CPU core"}
ROW, LEFT, DECADE, WIDTH = 20, 330, 90, 900
MET, MISSED = "#2b7bba", "#d95f02"


def place(ratio: float) -> float:
    return LEFT + DECADE * (math.log10(ratio) + 1)


def text(x: float, y: float, words: str, extra: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {extra}>{html.escape(words)}</text>'


def bar(finding: Finding, y: int) -> list[str]:
    ratio, target = finding.ratio, finding.target or 1
    left, right = sorted([place(1), place(ratio)])
    colour = MISSED if finding.missed else MET
    note = ", extrapolated" if finding.extrapolated else ""
    return [
        text(20, y + 14, f"{finding.name} against {finding.against}{note}"),
        f'<rect x="{left:.0f}" y="{y + 3}" width="{right - left:.1f}" height="14" fill="{colour}"/>',
        f'<path d="M{place(target):.0f} {y + 1}v18" stroke="black" stroke-width="2"/>',
        text(
            max(right, place(target)) + 6,
            y + 14,
            f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.2f}×",
        ),
    ]


def chart(findings: Sequence[Finding]) -> str:
    caption = (
        "How many times faster Tally is. Black marks are targets, and orange bars miss theirs."
    )
    marks, y = [text(10, 20, caption)], 50
    for section, title in TITLES.items():
        shown = [each for each in findings if each.section == section and each.against != LIMIT]
        if shown:
            marks.append(text(10, y + 14, title, 'font-weight="bold"'))
            y += ROW
        for finding in shown:
            marks += bar(finding, y)
            y += ROW
    grid = [
        f'<path d="M{place(ratio):.0f} 50V{y}" stroke="#ccc"/>'
        + text(place(ratio), 44, f"{ratio:,}×", 'text-anchor="middle"')
        for ratio in [0.1, 1, 10, 100, 1000, 10000]
    ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + 10}" '
            'font-family="sans-serif" font-size="12">',
            '<rect width="100%" height="100%" fill="white"/>',
            *grid,
            *marks,
            "</svg>\n",
        ]
    )
