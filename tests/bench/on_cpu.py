"""Tally beside GRASS, OpenCV and GEGL on one core, and on all cores beside itself."""

import ctypes
import ctypes.util
import importlib
import math
import os
import resource
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from findings import MIN_VOTES, Bench, Finding, Skipped

ROUNDS = 3


def module(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise Skipped(f"Python has no {name}") from error


def cpu_seconds(work: Callable[[], object]) -> float:
    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    before = used()
    work()
    return used() - before


def samples_of(bench: Bench, workload: str, side: int, kind: str) -> Any:
    return module("numpy").fromfile(bench.input_of(workload, side), kind).reshape(side, side, -1)


def grass(bench: Bench, workload: str) -> float:
    """On a crop, with seven of the features, less the time of starting and importing."""
    if not shutil.which("grass"):
        raise Skipped("it is not installed")
    window = int(workload[1:])
    side = 512 if window < 15 else 256
    samples = bench.input_of(workload, side)
    samples.write_bytes(bytes(value >> 3 for value in samples.read_bytes()))
    load = (
        f'r.in.bin input="$0" output=a bytes=1 rows={side} cols={side} '
        f"north={side} south=0 east={side} west=0 && g.region raster=a"
    )
    measure = f"r.texture input=a output=t size={window} method=asm,contrast,corr,var,idm,entr,sa"

    def seconds(script: str) -> float:
        command = ["grass", "--tmp-location", "XY", "--exec", "sh", "-c", script, str(samples)]
        return cpu_seconds(lambda: subprocess.run(command, check=True, capture_output=True))

    return (seconds(f"{load} && {measure}") - seconds(load)) / (side - window + 1) ** 2


def hough_lines(bench: Bench, workload: str) -> float:
    cv2, edges = module("cv2"), samples_of(bench, workload, 4096, "uint8")
    cv2.setNumThreads(1)
    step = math.pi / int(workload[1:])
    return cpu_seconds(lambda: cv2.HoughLines(edges, 1, step, MIN_VOTES)) / 4096**2


def filter_2d(bench: Bench, workload: str) -> float:
    cv2, numpy, side = module("cv2"), module("numpy"), 4096 if workload == "S" else 2048
    cv2.setNumThreads(1)
    image = samples_of(bench, workload, side, "float32")
    result = image.copy()
    disc = numpy.hypot(*numpy.mgrid[-32:33, -32:33]) <= 32
    kernel = numpy.outer([1, 2, 1], [1, 2, 1]) if workload == "S" else disc
    kernel = numpy.float32(kernel / kernel.sum())
    edge = cv2.BORDER_REPLICATE
    return cpu_seconds(lambda: cv2.filter2D(image, -1, kernel, result, borderType=edge)) / side**2


def gaussian_blur(bench: Bench, workload: str) -> float:
    cv2, radius, side = module("cv2"), int(workload[1:]), 2048
    cv2.setNumThreads(1)
    image = samples_of(bench, workload, side, "float32")
    result, size, edge = image.copy(), (2 * radius + 1,) * 2, cv2.BORDER_REPLICATE
    seconds = cpu_seconds(
        lambda: cv2.GaussianBlur(image, size, radius / 3, result, borderType=edge)
    )
    return seconds / side**2


def gegl_lens_blur(bench: Bench, workload: str) -> float:
    library, numpy, side = ctypes.util.find_library("gegl-0.4"), module("numpy"), 2048
    if not library:
        raise Skipped("it is not installed")
    os.environ["GEGL_THREADS"] = "1"
    gegl, pointer, area = (
        ctypes.CDLL(library),
        ctypes.c_void_p,
        (ctypes.c_int * 4)(0, 0, side, side),
    )

    def call(function: str, *arguments: object) -> ctypes.c_void_p:
        getattr(gegl, function).restype = pointer
        return pointer(getattr(gegl, function)(*arguments))

    def node(operation: bytes, *properties: object) -> ctypes.c_void_p:
        return call("gegl_node_new_child", graph, b"operation", operation, *properties, None)

    call("gegl_init", None, None)
    graph, radius = call("gegl_node_new"), ctypes.c_double(int(workload[1:]))
    image = samples_of(bench, workload, side, "float32")
    ramp = numpy.repeat(numpy.arange(side, dtype="float32") / side, side)
    result, rgb = image.copy(), call("babl_format", b"RGB float")
    blur = node(b"gegl:lens-blur", b"radius", radius, b"linear-mask", 1)
    for pad, array, kind in [
        (b"input", image, rgb),
        (b"aux", ramp, call("babl_format", b"Y float")),
    ]:
        buffer = call(
            "gegl_buffer_linear_new_from_data",
            pointer(array.ctypes.data),
            kind,
            area,
            0,
            None,
            None,
        )
        call(
            "gegl_node_connect_to",
            node(b"gegl:buffer-source", b"buffer", buffer),
            b"output",
            blur,
            pad,
        )
    whole = (blur, ctypes.c_double(1), area, rgb, pointer(result.ctypes.data), 0, 0)
    seconds = cpu_seconds(lambda: call("gegl_node_blit", *whole))
    if not 0 < result[-side // 4].std() < image[-side // 4].std():
        raise SystemExit("gegl:lens-blur did not blur")
    return seconds / side**2


PEERS: list[tuple[str, Callable[[Bench, str], float], dict[str, float]]] = [
    ("GRASS r.texture", grass, {"T7": 100, "T31": 100}),
    ("OpenCV HoughLines", hough_lines, {"H180": 2, "H1800": 7}),
    ("gegl:lens-blur", gegl_lens_blur, {"L32": 1, "L100": 1}),
    ("OpenCV filter2D", filter_2d, {"S": 1, "S65": 1}),
    ("OpenCV GaussianBlur", gaussian_blur, {"G9": 0.5, "G30": 0.5, "G90": 0.5}),
]


def beside_peers(bench: Bench) -> Iterator[Finding]:
    """The two take turns, since a shared machine's speed drifts."""
    for peer, seconds_per_pixel, targets in PEERS:
        try:
            for workload in bench.chosen(*targets):
                ours, theirs = [], []
                for _ in range(ROUNDS):
                    theirs.append(1e9 * seconds_per_pixel(bench, workload))
                    (timing,) = bench.time("--cpu", "--runs=1", workload)
                    ours.append(1e3 / timing["mp_per_cpu_second"])
                own, other = statistics.median(ours), statistics.median(theirs)
                yield Finding("cpu", workload, own, "ns/px", peer, other, targets[workload])
        except Skipped as why:
            print(f"{peer}: skipped, as {why}.")


def scaling(bench: Bench) -> Iterator[Finding]:
    cores = len(os.sched_getaffinity(0))

    def milliseconds(threads: int, *arguments: str) -> float:
        (timing,) = bench.time("--cpu", "--runs=3", f"--threads={threads}", *arguments)
        return float(timing["call_ms"])

    for name in bench.chosen("T7", "L32"):
        together, alone = milliseconds(cores, name), milliseconds(1, name)
        yield Finding(
            "threads", f"{name}, {cores} threads", together, "ms", "1 thread", alone, 0.75 * cores
        )
        # Virtual cores may share real ones, which separate processes show.
        with ThreadPoolExecutor(cores) as pool:
            copies = [pool.submit(milliseconds, 1, "--side=2048", name) for _ in range(cores)]
        crowded = statistics.median(copy.result() for copy in copies) / cores
        lone = milliseconds(1, "--side=2048", name)
        yield Finding(
            "threads", f"{name}, {cores} processes", crowded, "ms", "1 process", lone, None
        )
    for name in bench.chosen("T7"):
        large, small = (milliseconds(cores, f"--side={side}", name) for side in (10000, 3162))
        yield Finding("threads", "T7, 100 MP", large, "ms", "10 MP, times 10", 10 * small, 10 / 11)
