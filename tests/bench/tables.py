"""The manual's tables, made from findings. Bold marks a target that is missed."""

from collections.abc import Callable, Iterable, Sequence

from findings import LIMIT, Finding

NOT_MEASURED = "Not measured."
OTHER_SAMPLES = "rgba8", "rgb-float", "rgba-float"

Findings = Sequence[Finding]


def number(value: float) -> str:
    """To three digits."""
    if value >= 100:
        return f"{float(f'{value:.3g}'):,.0f}"
    return f"{value:.3g}" if value >= 1 else f"{round(value, 3):.2g}"


def marked(text: str, missed: bool) -> str:
    return f"**{text}**" if missed else text


def own(finding: Finding | None) -> str:
    return marked(number(finding.tally), finding.missed) if finding else ""


def ratio(finding: Finding) -> str:
    return marked(number(finding.ratio), finding.missed)


def other(finding: Finding | None) -> str:
    if not finding or finding.other is None:
        return ""
    return number(finding.other) + ("†" if finding.extrapolated else "")


def target(finding: Finding) -> str:
    return number(finding.target) if finding.target else ""


def detail(finding: Finding | None, name: str) -> str:
    return number(finding.details[name]) if finding and name in finding.details else ""


def section(findings: Findings, *sections: str) -> list[Finding]:
    return [each for each in findings if each.section in sections]


def find(findings: Findings, part: str, name: str, **fields: str) -> Finding | None:
    for each in section(findings, part):
        if each.name == name and all(getattr(each, key) == fields[key] for key in fields):
            return each
    return None


def distinct(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(words))


def names_in(findings: Findings, *sections: str) -> list[str]:
    return distinct(each.name for each in section(findings, *sections))


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in [heads, *rows]]
    if len(heads) == 1 or len(lines) == 1:
        return NOT_MEASURED
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def runs(findings: Findings) -> str:
    parts: dict[tuple[str, str], list[str]] = {}
    for each in findings:
        parts.setdefault((each.machine, each.commit), []).append(each.section)
    rows = [[*run, ", ".join(distinct(sections))] for run, sections in parts.items()]
    return table(["Machine", "Commit", "Sections of the JSON file"], rows)


def stock(findings: Findings) -> str:
    def row(name: str) -> list[str]:
        def cells(part: str, cases: Iterable[str]) -> str:
            return " / ".join(own(find(findings, part, name, case=case)) or "–" for case in cases)

        usual = find(findings, "stock-cpu", name, case="rgb8")
        idle = "‡" if usual and usual.details["unchanged"] else ""
        return [
            f"`{name}`{idle}",
            f"{usual.details['megapixels']:.0f}" if usual else "",
            detail(find(findings, "stock-gpu", name, case="rgb8"), "kernel_ms"),
            cells("stock-gpu", ["rgb8", *OTHER_SAMPLES]),
            cells("stock-cpu", ["rgb8", *OTHER_SAMPLES]),
            own(find(findings, "commands", name)),
            cells("fp64", ["rgb8", "srgb-float"]),
        ]

    heads = ["Filter and preset", "MP", "Kernels", "Call on the GPU", "Call on all cores"]
    made = table([*heads, "JPEG to JPEG", "FP64"], map(row, names_in(findings, "stock-cpu")))
    if "‡" in made:
        made += "\n\n‡ It found nothing to correct in this picture, so it only measured."
    return made


def gpu(findings: Findings) -> str:
    def row(name: str) -> list[str]:
        kernels, call = (
            find(findings, "kernels", name, against=LIMIT),
            find(findings, "calls", name),
        )
        peers = [
            f"{each.against}: {other(each)} ({ratio(each)}×, target {target(each)})"
            for each in section(findings, "kernels")
            if each.name == name and each.against != LIMIT
        ]
        return [name, own(kernels), other(kernels), own(call), other(call), "; ".join(peers)]

    heads = ["Workload", "Kernels", "Limit", "Whole call", "Limit", "Other kernels"]
    made = table(heads, map(row, names_in(findings, "kernels")))
    rates = ", ".join(f"{each.name} {own(each)}" for each in section(findings, "ceilings"))
    return f"{made}\n\nThe card's ceilings in GB/s are: {rates}." if rates else made


def beside(part: str, head: str) -> Callable[[Findings], str]:
    def made(findings: Findings) -> str:
        return table(
            [head, "Tally", "Peer", "Its time", "Times as fast", "Target"],
            (
                [
                    each.name,
                    number(each.tally),
                    each.against,
                    other(each),
                    ratio(each),
                    target(each),
                ]
                for each in section(findings, part)
            ),
        )

    return made


def across(findings: Findings, part: str, head: str, rows: dict[str, Callable[[str], str]]) -> str:
    """With a column for each name."""
    names = names_in(findings, part)
    return table([head, *names], ([title, *map(cell, names)] for title, cell in rows.items()))


def threads(findings: Findings) -> str:
    return table(
        ["Workload", "Threads", "Times as fast as one", "Target", "As separate processes"],
        (
            [
                each.name,
                detail(each, "threads"),
                ratio(each),
                target(each),
                detail(each, "as_processes"),
            ]
            for each in section(findings, "threads")
        ),
    )


def live(findings: Findings) -> str:
    def row(each: Finding) -> list[str]:
        times = f"{number(1 / each.target)} times " if each.target and each.target < 0.99 else ""
        aim = f"At most {times}that" if each.target else ""
        step = f", in {detail(each, 'step_ms')} ms" if "step_ms" in each.details else ""
        beside_it = f"{each.against}: {other(each)} {each.unit}"
        return [each.name.capitalize(), f"{own(each)} {each.unit}{step}", beside_it, aim]

    return table(["Work", "Tally", "Beside it", "Target"], map(row, section(findings, "live")))


def plug_ins(findings: Findings) -> str:
    rows: dict[str, Callable[[str], str]] = {
        "In GIMP": lambda name: own(find(findings, "gimp", name)),
        "Sum of the parts": lambda name: other(find(findings, "gimp", name)),
    }
    return across(findings, "gimp", "Milliseconds", rows)


def launches(findings: Findings) -> str:
    def jobs(name: str) -> list[Finding]:
        return [each for each in section(findings, "launches") if each.name == name]

    rows: dict[str, Callable[[str], str]] = {
        "Longest launch, ms": lambda name: own(max(jobs(name), key=lambda each: each.tally)),
        "Jobs timed": lambda name: str(len(jobs(name))),
    }
    return across(findings, "launches", "", rows)


def automatic(findings: Findings) -> str:
    return table(
        ["Job", "`auto`", "`cuda`", "`cpu`"],
        (
            [
                f"`{each.name}`, {each.case}",
                own(each),
                detail(each, "cuda_ms"),
                detail(each, "cpu_ms"),
            ]
            for each in section(findings, "auto")
        ),
    )


def cliffs(findings: Findings) -> str:
    costs: dict[str, list[str]] = {}
    for each in section(findings, "cliffs"):
        cost = marked(f"{1 / each.ratio:.1f}", each.missed)
        costs.setdefault(each.case, []).append(f"{each.name}: {cost}")
    return table(
        ["Change", "Cost"],
        ([case[0].upper() + case[1:], "; ".join(each)] for case, each in costs.items()),
    )


def scale(findings: Findings) -> str:
    return table(
        ["Job", "Seconds", "Peak MB"],
        (
            [f"`{each.name}`, {each.case}", own(each), detail(each, "peak_mb")]
            for each in sorted(section(findings, "scale"), key=lambda each: each.name)
        ),
    )


def device_arrays(findings: Findings) -> str:
    def row(name: str) -> list[str]:
        cupy, torch = (find(findings, "python", name, case=kind) for kind in ["CuPy", "PyTorch"])
        return [name, detail(cupy, "kernel_ms"), own(cupy), own(torch), other(cupy)]

    heads = ["Milliseconds, on device arrays", "Kernels", "Call with CuPy", "With PyTorch"]
    return table([*heads, "Target: 1.25 × kernels + 0.3"], map(row, names_in(findings, "python")))


def patches(findings: Findings) -> str:
    rows: dict[str, Callable[[str], str]] = {
        "Microseconds in C": lambda name: detail(find(findings, "patches", name), "c_us"),
        "Added by Python; the target is 50": lambda name: own(find(findings, "patches", name)),
    }
    return across(findings, "patches", "64 × 64 pixels, one thread", rows)


def pieces(findings: Findings) -> str:
    def cost(name: str, device: str) -> str:
        each = find(findings, "pieces", name, case=device)
        return marked(number(1 / each.ratio), each.missed) if each else ""

    head = "2048² in sixteen regions, as a multiple of one run; the target is 1.5"
    rows = ([name, cost(name, "cpu"), cost(name, "cuda")] for name in names_in(findings, "pieces"))
    return table([head, "CPU", "GPU"], rows)
