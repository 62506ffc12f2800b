"""Tally beside GRASS, OpenCV and GEGL on one core, and on all cores beside itself."""

import ctypes
import ctypes.util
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

from findings import Finding
from runner import MIN_VOTES, Bench, Inputs, Skipped, module

MOST_ROUNDS, ENOUGH_SECONDS = 3, 12
THREADS_SHARE = 13 / 16

# A peer takes a workload's name and inputs, and gives its seconds for each pixel.
Peer = Callable[[Bench, str, Inputs], float]


def cpu_seconds(work: Callable[[], object]) -> float:
    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    before = used()
    work()
    return used() - before


def pixels_in(image: Any) -> int:
    return int(math.prod(image.shape[:2]))


def grass(bench: Bench, workload: str, inputs: Inputs) -> float:
    """On the middle, with seven of the features, less the time of starting and importing."""
    if not shutil.which("grass"):
        raise Skipped("It is not installed")
    window, file = int(workload[1:]), bench.folder / "levels"
    side = min(512 if window < 15 else 256, len(inputs.image))
    start = (len(inputs.image) - side) // 2
    (inputs.image[start : start + side, start : start + side] >> 3).tofile(file)
    load = (
        f'r.in.bin input="$0" output=a bytes=1 rows={side} cols={side} '
        f"north={side} south=0 east={side} west=0 && g.region raster=a"
    )
    measure = f"r.texture input=a output=t size={window} method=asm,contrast,corr,var,idm,entr,sa"

    def seconds(script: str) -> float:
        command = ["grass", "--tmp-location", "XY", "--exec", "sh", "-c", script, str(file)]
        return cpu_seconds(lambda: subprocess.run(command, check=True, capture_output=True))

    return (seconds(f"{load} && {measure}") - seconds(load)) / (side - window + 1) ** 2


def opencv() -> Any:
    cv2 = module("cv2")
    cv2.setNumThreads(1)
    return cv2


def hough_lines(_: Bench, workload: str, inputs: Inputs) -> float:
    cv2, edges, step = opencv(), inputs.image, math.pi / int(workload[1:])
    return cpu_seconds(lambda: cv2.HoughLines(edges, 1, step, MIN_VOTES)) / pixels_in(edges)


def filter_2d(_: Bench, workload: str, inputs: Inputs) -> float:
    cv2, numpy, image = opencv(), module("numpy"), inputs.image
    if workload == "S":
        weights = numpy.outer([1, 2, 1], [1, 2, 1])
    else:
        radius = int(inputs.options["radius"])
        weights = numpy.hypot(*numpy.mgrid[-radius : radius + 1, -radius : radius + 1]) <= radius
    kernel, result = numpy.float32(weights / weights.sum()), image.copy()
    edge = cv2.BORDER_REPLICATE
    seconds = cpu_seconds(lambda: cv2.filter2D(image, -1, kernel, result, borderType=edge))
    return seconds / pixels_in(image)


def gaussian_blur(_: Bench, __: str, inputs: Inputs) -> float:
    cv2, image, radius = opencv(), inputs.image, int(inputs.options["radius"])
    result, size, edge = image.copy(), (2 * radius + 1,) * 2, cv2.BORDER_REPLICATE
    seconds = cpu_seconds(
        lambda: cv2.GaussianBlur(image, size, radius / 3, result, borderType=edge)
    )
    return seconds / pixels_in(image)


def gegl_lens_blur(_: Bench, __: str, inputs: Inputs) -> float:
    library, image, pointer = ctypes.util.find_library("gegl-0.4"), inputs.image, ctypes.c_void_p
    if not library:
        raise Skipped("It is not installed")
    os.environ["GEGL_THREADS"] = "1"
    height, width, bands = image.shape
    gegl, area = ctypes.CDLL(library), (ctypes.c_int * 4)(0, 0, width, height)

    def call(function: str, *arguments: object) -> ctypes.c_void_p:
        getattr(gegl, function).restype = pointer
        return pointer(getattr(gegl, function)(*arguments))

    def node(operation: bytes, *properties: object) -> ctypes.c_void_p:
        return call("gegl_node_new_child", graph, b"operation", operation, *properties, None)

    def connect(array: Any, kind: ctypes.c_void_p, pad: bytes) -> None:
        data = pointer(array.ctypes.data)
        buffer = call("gegl_buffer_linear_new_from_data", data, kind, area, 0, None, None)
        source = node(b"gegl:buffer-source", b"buffer", buffer)
        call("gegl_node_connect_to", source, b"output", blur, pad)
        call("g_object_unref", buffer)

    call("gegl_init", None, None)
    graph, radius = call("gegl_node_new"), ctypes.c_double(int(inputs.options["radius"]))
    colours = call("babl_format", b"RGBA float" if bands == 4 else b"RGB float")
    blur, result = node(b"gegl:lens-blur", b"radius", radius, b"linear-mask", 1), image.copy()
    connect(image, colours, b"input")
    if inputs.maps:
        connect(inputs.maps["depth"], call("babl_format", b"Y float"), b"aux")
    whole = (blur, ctypes.c_double(1), area, colours, pointer(result.ctypes.data), 0, 0)
    seconds = cpu_seconds(lambda: call("gegl_node_blit", *whole))
    call("g_object_unref", graph)
    if not 0 < result[height // 2, :, 1].std() < image[height // 2, :, 1].std():
        raise RuntimeError("gegl:lens-blur did not blur")
    return seconds / pixels_in(image)


LENSES = dict.fromkeys(["N10", "N30", "N60"], 2.0)
LENSES |= dict.fromkeys(["L32", "L100", "L32-alpha", "L100-alpha"], 1.5)
PEERS: list[tuple[str, Peer, dict[str, float]]] = [
    ("gegl:lens-blur", gegl_lens_blur, LENSES),
    ("OpenCV GaussianBlur", gaussian_blur, {"G9": 0.5, "G30": 0.5, "G90": 0.5}),
    ("OpenCV filter2D", filter_2d, {"D10": 2, "D30": 2, "D60": 2, "S": 0.4}),
    ("GRASS r.texture", grass, {"T7": 150, "T31": 100}),
    ("OpenCV HoughLines", hough_lines, {"H180": 2, "H1800": 7}),
]


def take_turns(bench: Bench, name: str, peer: str, per_pixel: Peer, target: float) -> Finding:
    """A shared machine's speed drifts."""
    per_pixel(bench, name, bench.inputs_of(name, "--side=64"))  # so that the peer has started
    inputs, start = bench.inputs_of(name), time.monotonic()
    ours: list[float] = []
    theirs: list[float] = []
    while len(ours) < MOST_ROUNDS and time.monotonic() - start < ENOUGH_SECONDS:
        theirs.append(1e9 * per_pixel(bench, name, inputs))
        timing = bench.time_one(name, "--time=cpu", "--runs=3", "--seconds=0.3")
        ours.append(1e3 / timing["mp_per_cpu_second"])
    details = {"rounds": len(ours)} | ({"opencv": opencv().__version__} if "OpenCV" in peer else {})
    return Finding(
        "cpu",
        name,
        statistics.median(ours),
        "ns/px",
        peer,
        statistics.median(theirs),
        target,
        input=inputs.description,
        extrapolated=per_pixel is grass,
        details=details,
    )


def beside_peers(bench: Bench) -> Iterator[Finding]:
    for peer, per_pixel, targets in PEERS:
        try:
            for name in bench.chosen(*targets):
                yield take_turns(bench, name, peer, per_pixel, targets[name])
        except Skipped as why:
            print(f"{peer}: skipped. {why}")


def scaling(bench: Bench) -> Iterator[Finding]:
    cores = len(os.sched_getaffinity(0))

    def call(name: str, threads: int, *flags: str) -> dict[str, Any]:
        return bench.time_one(name, "--time=cpu", "--seconds=1.5", f"--threads={threads}", *flags)

    for name in bench.chosen("T7", "L32"):
        together, alone = call(name, cores), call(name, 1)
        # Virtual cores may share real ones, which separate processes show.
        with ThreadPoolExecutor(cores) as pool:
            copies = [pool.submit(call, name, 1, "--side=1024") for _ in range(cores)]
        crowded = statistics.median(copy.result()["cpu_call_ms"] for copy in copies)
        apart = cores * call(name, 1, "--side=1024")["cpu_call_ms"] / crowded
        yield Finding(
            "threads",
            name,
            together["cpu_call_ms"],
            "ms",
            "one thread",
            alone["cpu_call_ms"],
            THREADS_SHARE * cores,
            input=together["description"],
            details={"threads": cores, "as_processes": apart},
        )
