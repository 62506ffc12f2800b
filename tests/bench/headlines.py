"""The README's figures: whole calls, each with its workload, and every peer that is faster."""

from findings import Finding
from tables import NOT_MEASURED, Findings, find, number, section, table

CPU_WORK = {
    "Lens blur with no map": ["N10", "N30", "N60"],
    "Lens blur with a depth map": ["L32", "L100", "L32-alpha", "L100-alpha"],
    "A Gaussian splat": ["G9", "G30", "G90"],
    "A disc splat": ["D10", "D30", "D60"],
    "A 3×3 splat": ["S"],
    "Texture maps": ["T7", "T31"],
}


def duration(milliseconds: float) -> str:
    return (
        f"{number(milliseconds)} ms" if milliseconds < 1000 else f"{number(milliseconds / 1000)} s"
    )


def stock_row(findings: Findings, title: str, gpu: Finding) -> list[str]:
    cpu, command = (
        find(findings, "stock-cpu", gpu.name, case="rgb8"),
        find(findings, "commands", gpu.name),
    )
    others = [f"{duration(cpu.tally)} on {cpu.details['threads']} cores"] if cpu else []
    others += [f"{duration(command.tally)} as a command, from JPEG to JPEG"] if command else []
    work = f"{title} `{gpu.name}` on {gpu.details['megapixels']:.0f} MP"
    return [work.strip(), duration(gpu.tally), "; ".join(others)]


def whole_calls(findings: Findings) -> list[list[str]]:
    rows = []
    if portrait := find(findings, "stock-gpu", "lens-blur:portrait", case="rgb8"):
        rows.append(stock_row(findings, "The preset", portrait))
    if usual := [each for each in section(findings, "stock-gpu") if each.case == "rgb8"]:
        slowest = max(usual, key=lambda each: each.tally)
        rows.append(stock_row(findings, "The slowest of all defaults and presets,", slowest))
    if (live := find(findings, "live", "applying", against="gegl:lens-blur")) and live.other:
        work = "Applying the live lens blur in GIMP 3: 24 MP, radius 60, no map"
        rows.append(
            [work, duration(live.tally), f"{duration(live.other)} for GIMP's own, on the CPU"]
        )
    call, peer = find(findings, "calls", "T7"), find(findings, "kernels", "T7", against="glcm-cupy")
    if call and peer and peer.other:
        beside = f"{duration(peer.other)} for glcm-cupy, extrapolated from 1 MP"
        rows.append(["Eight texture maps of 16 MP, window 7", duration(call.tally), beside])
    return rows


def one_core(findings: Findings) -> list[list[str]]:
    rows = []
    for work, names in CPU_WORK.items():
        if group := [each for each in section(findings, "cpu") if each.name in names]:
            ratios = sorted(each.ratio for each in group)
            span = " to ".join(
                dict.fromkeys(f"{float(f'{each:.2g}'):g}" for each in [ratios[0], ratios[-1]])
            )
            if ratios[0] < 1:
                span += ": the peer is faster" + (" at some sizes" if ratios[-1] >= 1 else "")
            peer = group[0].against + (
                ", extrapolated from a crop" if group[0].extrapolated else ""
            )
            rows.append([work, peer, span])
    return rows


def headlines(findings: Findings) -> str:
    card = next((each.machine.partition(" (")[0] for each in section(findings, "calls")), "GPU")
    made = [
        table(
            ["Whole calls on photographs", f"{card}, CUDA started", "Beside it"],
            whole_calls(findings),
        ),
        table(["On one CPU core", "Peer", "Times as fast"], one_core(findings)),
    ]
    return "\n\n".join(each for each in made if each != NOT_MEASURED) or NOT_MEASURED
