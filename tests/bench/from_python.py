"""Calls from Python: on device arrays, in pieces, and what the module adds on a patch."""

import ctypes
import json
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import tally
from findings import LIMIT, Finding
from on_gpu import FILTERS
from runner import Bench, Inputs, Skipped, module
from tally import _native
from tally._libraries import TYPES

MOST_ADDED_US, PATCH_LOOPS, LOOP = 50, 50, 10
PIECES_FACTOR, PIECE = 1.5, 512
KERNELS_FACTOR, ALLOWANCE_MS, GPU_RUNS = 1.25, 0.3, 7

warnings.simplefilter("ignore", tally.TallyWarning)


def keywords_of(inputs: Inputs) -> dict[str, Any]:
    return {option.replace("-", "_"): value for option, value in inputs.options.items()}


def function_of(bench: Bench, name: str) -> Any:
    return getattr(tally, bench.workloads[name]["filter"].replace("-", "_"))


def has_gpu() -> bool:
    return any(device["usable"] for device in tally.devices()[1:])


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


def patches(bench: Bench) -> Iterator[Finding]:
    inputs = bench.inputs_of("L8", "--side=64", "--samples=rgb8")
    colour, grey = inputs.image, inputs.image[..., 0].copy()
    planes = {"maps": np.empty((4, *grey.shape), np.float32).transpose(1, 2, 0)}
    picture = {"image": np.empty_like(colour)}
    calls: dict[str, tuple[Any, dict[str, Any], dict[str, Any], dict[str, Any]]] = {
        "texture": (grey, {}, {"window": 7}, planes),
        "cooccurrence": (grey, {}, {"levels": 32}, {}),
        "lines": (grey, {}, {"max_lines": 10}, {}),
        "straighten": (grey, {}, {"min_confidence": 0}, {"image": np.empty_like(grey)}),
        "splat": (colour, {}, {"radius": 3}, picture),
        "lens-blur": (colour, inputs.maps, {"radius": 3}, picture),
        "warp": (colour, inputs.maps, {"focus": 0}, picture),
    }
    for name in bench.chosen(*FILTERS):
        image, maps, options, outputs = calls[name]
        options |= {"device": "cpu", "threads": 1}
        words = " ".join(f"{keyword}={value}" for keyword, value in options.items())
        in_c = call_in_c(name, words, {"image": image, **maps}, outputs)
        in_python = partial(function_of(bench, name), image, **maps, **options)
        # Short loops in turn, so that both meet the same machine.
        pairs = [(median_us(in_python), median_us(in_c)) for _ in range(PATCH_LOOPS)]
        yield Finding(
            "patches",
            name,
            max(0, statistics.median(python - c for python, c in pairs)),
            "µs",
            LIMIT,
            MOST_ADDED_US,
            1,
            input=inputs.description,
            details={"c_us": statistics.median(c for _, c in pairs)},
        )


def in_pieces(bench: Bench, name: str, inputs: Inputs, device: str) -> Finding:
    """One plan, run whole and in squares."""
    options = keywords_of(inputs) | inputs.maps | {"device": device}
    plan = tally.Plan(bench.workloads[name]["filter"], inputs.image, **options)
    piece = min(PIECE, len(inputs.image))
    starts = range(0, len(inputs.image), piece)

    def run_pieces() -> None:
        for y in starts:
            for x in starts:
                plan.run((x, y, piece, piece))

    pairs = [(seconds(run_pieces), seconds(plan.run)) for _ in range(5)]
    parts, whole = (1e3 * statistics.median(times) for times in zip(*pairs, strict=True))
    least, picture = 1 / PIECES_FACTOR, inputs.description
    return Finding("pieces", name, parts, "ms", "one run", whole, least, device, picture)


def pieces(bench: Bench) -> Iterator[Finding]:
    for name in bench.chosen("texture", "L32"):
        inputs = bench.inputs_of(name, "--side=2048")
        for device in ["cpu", "cuda"] if has_gpu() else ["cpu"]:
            yield in_pieces(bench, name, inputs, device)


def kernel_ms(bench: Bench, call: Callable[[], Any]) -> float:
    """For one call, by PyTorch's profiler."""
    profiler, trace = module("torch").autograd.profiler, bench.folder / "trace.json"
    with profiler.profile(use_device="cuda", use_cpu=False, use_kineto=True) as profile:
        for _ in range(GPU_RUNS):
            call()
    profile.export_chrome_trace(str(trace))
    events = json.loads(trace.read_text())["traceEvents"]
    microseconds = [event["dur"] for event in events if event.get("cat") == "kernel"]
    if not microseconds:
        raise RuntimeError("The profiler saw no kernel")
    return float(sum(microseconds) / 1e3 / GPU_RUNS)


def comparable(result: Any) -> Any:
    """With the bytes of each array, wherever it lies."""
    if isinstance(result, dict):
        return {name: comparable(value) for name, value in result.items()}
    if isinstance(result, list | tuple):
        return [comparable(value) for value in result]
    if hasattr(result, "__cuda_array_interface__"):
        result = module("cupy").asarray(result).get()
    return result.tobytes() if isinstance(result, np.ndarray) else result


def on_device(bench: Bench) -> Iterator[Finding]:
    if not has_gpu():
        raise Skipped("There is no GPU")
    torch, cupy = module("torch"), module("cupy")
    uploads = {"CuPy": cupy.asarray, "PyTorch": lambda array: torch.from_numpy(array).cuda()}
    timed = []
    for name in [*bench.chosen("T7", "L32"), *(each for each in bench.stock() if ":" not in each)]:
        inputs = bench.inputs_of(name)
        function = partial(function_of(bench, name), **keywords_of(inputs))
        arrays = {"image": inputs.image, **inputs.maps}
        expected = comparable(function(**arrays, device="cpu"))
        for kind, upload in uploads.items():
            call = partial(function, **{key: upload(array) for key, array in arrays.items()})
            if comparable(call()) != expected:
                raise RuntimeError(f"{name} with {kind} does not give the CPU's bytes")
            call_ms = statistics.median(seconds(call) for _ in range(GPU_RUNS)) * 1e3
            timed.append((name, kind, call, call_ms, inputs.description))
    # Last, since a profiler that has once been started slows every launch.
    kernels = {name: kernel_ms(bench, call) for name, kind, call, *_ in timed if kind == "CuPy"}
    for name, kind, _, call_ms, picture in timed:
        limit, details = KERNELS_FACTOR * kernels[name] + ALLOWANCE_MS, {"kernel_ms": kernels[name]}
        yield Finding(
            "python", name, call_ms, "ms", LIMIT, limit, 1, kind, picture, details=details
        )
