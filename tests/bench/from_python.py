"""Times calls from Python: what the module adds on a patch, pieces, and device arrays.

It needs the module and NumPy, and for the GPU's part PyTorch, whose profiler times the kernels, and
CuPy. It prints a line of JSON for each figure, and fails if one misses its target.
"""

import argparse
import ctypes
import importlib
import importlib.util
import json
import statistics
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import tally
from tally import _native
from tally._libraries import TYPES

Figure = dict[str, Any]

MOST_ADDED_US = 50
PIECES_FACTOR = 1.5
LOOP = 10
KERNELS_FACTOR, ALLOWANCE_MS = 1.25, 0.3
EIGHT_FEATURES = "asm,contrast,correlation,variance,homogeneity,entropy,dissimilarity,mean"


def photograph(side: int, bands: int) -> Any:
    """Smooth shapes, edges and grain, from 0 to 1."""
    y, x, band = np.ogrid[:side, :side, :bands]
    shapes = 0.2 * np.sin(x / 37 + band) * np.cos(y / 53) + 0.25 * ((x + y // 9) // 24 % 2)
    grain = np.random.default_rng(1).random((side, side, bands), np.float32)
    return (0.3 + shapes + 0.1 * grain).astype(np.float32)


def ramp(side: int) -> Any:
    return np.repeat(np.arange(side, dtype=np.float32)[:, None] / side, side, axis=1)


def seconds(action: Callable[[], Any]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def median_us(action: Callable[[], Any]) -> float:
    return statistics.median(seconds(action) for _ in range(LOOP)) * 1e6


class CArray(ctypes.Structure):
    _fields_ = [
        ("size", ctypes.c_size_t),
        ("data", ctypes.c_void_p),
        ("shape", ctypes.c_int64 * 3),
        ("strides", ctypes.c_int64 * 3),
        ("type", ctypes.c_int),
        ("unused", ctypes.c_int * 6),
        ("table", ctypes.c_void_p),
    ]


class CNamedArray(ctypes.Structure):
    _fields_ = [("name", ctypes.c_char_p), ("array", ctypes.POINTER(CArray))]


def for_c(arrays: dict[str, Any]) -> tuple[Any, int]:
    named = (CNamedArray * len(arrays))()
    for entry, (name, array) in zip(named, arrays.items(), strict=True):
        array = np.atleast_3d(array)
        type_number = TYPES.index(array.dtype.name)
        layout = CArray(
            ctypes.sizeof(CArray), array.ctypes.data, array.shape, array.strides, type_number
        )
        entry.name, entry.array = name.encode(), ctypes.pointer(layout)
    return named, len(arrays)


def call_in_c(
    name: str, options: str, inputs: dict[str, Any], outputs: dict[str, Any]
) -> Callable[[], None]:
    """What a C program does for the same result, with its arrays described beforehand."""
    library = ctypes.PyDLL(_native.__file__)
    context, plan, report = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
    library.tally_context_open(ctypes.byref(context))
    to_plan = context, name.encode(), options.encode(), *for_c(inputs), None, ctypes.byref(plan)
    to_run = plan, None, *for_c(outputs), None, ctypes.byref(report)

    def call() -> None:
        if library.tally_plan_new(*to_plan) or library.tally_plan_run(*to_run):
            raise RuntimeError(f"{name} failed in C")
        library.tally_free(report)
        library.tally_plan_free(plan)

    return call


def time_patches(runs: int) -> Iterator[Figure]:
    colour = (photograph(64, 3) * 255).astype(np.uint8)
    grey, depth = colour[..., 0].copy(), ramp(64)
    planes = {"maps": np.empty((4, 64, 64), np.float32).transpose(1, 2, 0)}
    picture = {"image": np.empty_like(colour)}
    patches: list[tuple[str, Any, dict[str, Any], dict[str, Any], dict[str, Any]]] = [
        ("texture", grey, {}, {"window": 7}, planes),
        ("cooccurrence", grey, {}, {"levels": 32}, {}),
        ("lines", grey, {}, {"max_lines": 10}, {}),
        ("straighten", grey, {}, {"min_confidence": 0}, {"image": np.empty_like(grey)}),
        ("splat", colour, {}, {"radius": 3}, picture),
        ("lens-blur", colour, {"depth": depth}, {"radius": 3}, picture),
        ("warp", colour, {"depth": depth}, {"focus": 0}, picture),
    ]
    for name, image, maps, options, outputs in patches:
        options |= {"device": "cpu", "threads": 1}
        words = " ".join(f"{keyword}={value}" for keyword, value in options.items())
        in_c = call_in_c(name, words, {"image": image, **maps}, outputs)
        in_python = partial(getattr(tally, name.replace("-", "_")), image, **maps, **options)
        # Short loops in turn, so that both meet the same machine.
        pairs = [(median_us(in_python), median_us(in_c)) for _ in range(max(runs // LOOP, 1))]
        added = statistics.median(python - c for python, c in pairs)
        yield {
            "workload": f"{name} 64x64",
            "python_us": round(statistics.median(python for python, _ in pairs), 1),
            "c_us": round(statistics.median(c for _, c in pairs), 1),
            "added_us": round(added, 1),
            "met": added < MOST_ADDED_US,
        }


def time_pieces(device: str) -> Iterator[Figure]:
    """One plan, run whole and in pieces of 512 x 512."""
    side, piece = 2048, 512
    photo = (photograph(side, 3) * 65535).astype(np.uint16)
    pieces = [(x, y, piece, piece) for y in range(0, side, piece) for x in range(0, side, piece)]
    plans = {
        "texture": tally.Plan("texture", photo, device=device),
        "lens-blur": tally.Plan("lens-blur", photo, depth=ramp(side), radius=32, device=device),
    }

    def run_pieces(plan: tally.Plan) -> None:
        for region in pieces:
            plan.run(region)

    for name, plan in plans.items():
        pairs = [(seconds(plan.run), seconds(partial(run_pieces, plan))) for _ in range(5)]
        whole, parts = (statistics.median(times) for times in zip(*pairs, strict=True))
        yield {
            "workload": f"{name} in pieces",
            "device": device,
            "whole_ms": round(whole * 1e3, 1),
            "pieces_ms": round(parts * 1e3, 1),
            "met": parts <= PIECES_FACTOR * whole,
        }


def kernel_ms(torch: Any, call: Callable[[], Any], runs: int) -> dict[str, float]:
    """For one call, by the kernel's name."""
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        for _ in range(runs):
            call()
    with tempfile.TemporaryDirectory() as folder:
        profile.export_chrome_trace(f"{folder}/trace.json")
        events = json.loads(Path(folder, "trace.json").read_text())["traceEvents"]
    kernels: dict[str, float] = {}
    for event in events:
        if event.get("cat") == "kernel":
            kernels[event["name"]] = kernels.get(event["name"], 0) + event["dur"] / 1e3 / runs
    if not kernels:
        raise RuntimeError("The profiler saw no kernel")
    return kernels


def time_device_arrays(runs: int) -> Iterator[Figure]:
    torch, cupy = importlib.import_module("torch"), importlib.import_module("cupy")
    workloads: list[tuple[str, Callable[..., Any], dict[str, Any]]] = [
        ("T7", partial(tally.texture, window=7, features=EIGHT_FEATURES),
         {"image": (photograph(4096, 1)[..., 0] * 255).astype(np.uint8)}),
        ("L32", partial(tally.lens_blur, radius=32, focus=0, depth_range=(0, 1)),
         {"image": photograph(2048, 3), "depth": ramp(2048)}),
    ]  # fmt: skip
    kinds = [
        ("cupy", cupy.asarray, cupy.asnumpy),
        (
            "torch",
            lambda array: torch.from_numpy(array).cuda(),
            lambda tensor: tensor.cpu().numpy(),
        ),
    ]

    def as_bytes(result: Any, download: Callable[[Any], Any]) -> list[bytes]:
        arrays = result.values() if isinstance(result, dict) else [result]
        return [download(array).tobytes() for array in arrays]

    timed = []
    for name, function, arrays in workloads:
        expected = as_bytes(function(**arrays, device="cpu"), np.asarray)
        for kind, upload, download in kinds:
            call = partial(function, **{key: upload(array) for key, array in arrays.items()})
            if as_bytes(call(), download) != expected:
                raise RuntimeError(f"{name} on {kind} does not give the CPU's bytes")
            call_ms = statistics.median(seconds(call) for _ in range(runs)) * 1e3
            timed.append((name, kind, call, call_ms))
    # Last, since a profiler that has once been started slows every launch.
    for name, kind, call, call_ms in timed:
        kernels = kernel_ms(torch, call, runs)
        target_ms = KERNELS_FACTOR * sum(kernels.values()) + ALLOWANCE_MS
        yield {
            "workload": name,
            "arrays": kind,
            "device": torch.cuda.get_device_name(),
            "call_ms": round(call_ms, 3),
            "kernel_ms": round(sum(kernels.values()), 3),
            "target_ms": round(target_ms, 3),
            "met": call_ms <= target_ms,
            "kernels": {kernel: round(ms, 3) for kernel, ms in kernels.items()},
        }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patch-runs", type=int, default=1000)
    parser.add_argument("--gpu-runs", type=int, default=25)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", tally.TallyWarning)
    parts = [time_patches(arguments.patch_runs), time_pieces("cpu")]
    has_gpu = any(device["usable"] for device in tally.devices()[1:])
    if has_gpu and all(map(importlib.util.find_spec, ["torch", "cupy"])):
        parts += [time_pieces("cuda"), time_device_arrays(arguments.gpu_runs)]
    else:
        print("Skipped T7 and L32, which need a GPU, PyTorch and CuPy", file=sys.stderr)
    all_met = True
    for part in parts:
        for figure in part:
            print(json.dumps(figure), flush=True)
            all_met &= figure["met"]
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
