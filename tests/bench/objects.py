"""`cooccurrence` on objects, patches and a volume beside pictologics, on one core.

Both sides compute IBSI's 25 features from one merged matrix, and their values are compared first.
Tally gets the raw image and its labels or mask, unless a row says otherwise. pictologics gets grey
levels, and each object cut out, which are made before the clock starts.
"""

import importlib
import importlib.metadata
import os
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tally
from findings import Finding
from on_cpu import cpu_seconds
from runner import Bench

ROUNDS = 9
PATCH = 64
SECTION = "scikit-image's immunohistochemistry, 512×512"

# Tally's names, and IBSI's codes, with which pictologics' names end.
FEATURES = {
    "maximum": "GYBY", "mean": "60VM", "variance": "UR99", "entropy": "TU9B",
    "difference-average": "TF7R", "difference-variance": "D3YU", "difference-entropy": "NTRS",
    "sum-average": "ZGXS", "sum-variance": "OEEB", "sum-entropy": "P6QZ", "asm": "8ZQL",
    "contrast": "ACUI", "dissimilarity": "8S9J", "inverse-difference": "IB1Z",
    "inverse-difference-normalized": "NDRX", "homogeneity": "WF0Z",
    "homogeneity-normalized": "1QCO", "inverse-variance": "E8JP", "correlation": "NI2N",
    "autocorrelation": "QWB0", "cluster-tendency": "DG8W", "cluster-shade": "7NFM",
    "cluster-prominence": "AE86", "imc1": "R8DG", "imc2": "JN9H",
}  # fmt: skip
OPTIONS: dict[str, Any] = {
    "features": ",".join(FEATURES),
    "combine": "merge",
    "first_level": 1,
    "device": "cpu",
    "threads": 1,
}


class Workload(NamedTuple):
    name: str
    target: float
    levels: int
    ours: Callable[[], list[Any]]
    regions: list[tuple[Any, Any]]  # the grey levels, from 1, and the mask of each, in 3-D
    description: str = SECTION


def grey_levels(values: Any, levels: int, low: int, high: int) -> Any:
    found = np.clip(levels * (values.astype(np.int64) - low) // (high - low), 0, levels - 1)
    return (found + 1).astype(np.int32)


def cells() -> tuple[Any, Any]:
    """A stained section, cut into patches of tissue of about the size of cells."""
    image = importlib.import_module("skimage.data").immunohistochemistry()
    labels = importlib.import_module("skimage.segmentation").slic(image, 431, 30, start_label=1)
    return image[..., 2].copy(), labels.astype(np.int32)


def objects(image: Any, labels: Any, levels: int) -> Workload:
    boxes = importlib.import_module("scipy.ndimage").find_objects(labels)
    grey = grey_levels(image, levels, 0, 256)
    regions = [
        (grey[box][None].copy(), (labels[box] == label)[None].astype(np.uint8))
        for label, box in enumerate(boxes, 1)
    ]
    return Workload(
        f"Objects ({len(boxes)}), {levels} levels",
        3,
        levels,
        lambda: tally.cooccurrence(image, labels=labels, levels=levels, **OPTIONS),
        regions,
    )


def patches(image: Any) -> Iterator[Workload]:
    starts = range(0, len(image), PATCH)
    cut = np.array([image[y : y + PATCH, x : x + PATCH] for y in starts for x in starts])
    everything = np.ones((1, PATCH, PATCH), np.uint8)
    regions = [(grey_levels(patch, 32, 0, 256)[None], everything) for patch in cut]
    ways: dict[str, Callable[[], list[Any]]] = {
        "a call each": lambda: [tally.cooccurrence(one, **OPTIONS) for one in cut],
        "a call each, `matrices=False`": lambda: [
            tally.cooccurrence(one, matrices=False, **OPTIONS) for one in cut
        ],
        'one call, `stack="pages", matrices=False`': lambda: tally.cooccurrence(
            cut, stack="pages", matrices=False, **OPTIONS
        ),
    }
    for name, ours in ways.items():
        yield Workload(f"{PATCH}² patches, {name}", 3, 32, ours, regions)


def synthetic_scan() -> tuple[Any, Any]:
    """Of the size of IBSI's CT phantom and its tumour."""
    z, y, x = np.ogrid[:60, :201, :204]
    noise = np.random.default_rng(1).normal(0, 40, (60, 201, 204))
    tumour = ((z - 30) / 13) ** 2 + ((y - 100) / 48) ** 2 + ((x - 100) / 48) ** 2 < 1
    return np.int16(noise + 150 * np.sin(x / 9) * np.cos(y / 7 + z / 5) - 100), tumour


def volumes(folder: Path | None) -> Iterator[Workload]:
    files = [folder / "phantom.nii.gz", folder / "mask.nii.gz"] if folder else []
    real = bool(files) and all(file.exists() for file in files)
    if real:
        load = importlib.import_module("nibabel").load
        scan, mask = (np.ascontiguousarray(np.asarray(load(name).dataobj).T) for name in files)
    else:
        scan, mask = synthetic_scan()
    mask = (mask > 0).astype(np.uint8)
    grey = grey_levels(scan, 32, -1000, 400)
    as_bytes = grey.astype(np.uint8)
    options = {"mask": mask, "stack": "volume", **OPTIONS}
    kind = "CT" if real else "synthetic"
    ways: dict[str, Callable[[], list[Any]]] = {
        f"A tumour of {np.count_nonzero(mask):,} voxels in a {kind} volume": lambda: [
            tally.cooccurrence(scan, range=(-1000, 400), **options)
        ],
        "The same from grey levels, `matrices=False`": lambda: [
            tally.cooccurrence(as_bytes, range=(1, 33), matrices=False, **options)
        ],
    }
    for name, ours in ways.items():
        yield Workload(name, 2, 32, ours, [(grey, mask)], f"{kind} volume, {scan.shape}")


def workloads(folder: Path | None) -> Iterator[Workload]:
    image, labels = cells()
    yield objects(image, labels, 32)
    yield objects(image, labels, 256)
    yield from patches(image)
    yield from volumes(folder)


def check(workload: Workload, theirs: list[dict[str, float]]) -> None:
    for record, features, (grey, mask) in zip(
        workload.ours(), theirs, workload.regions, strict=True
    ):
        by_code = {name[-4:]: value for name, value in features.items()}
        # pictologics normalizes by the levels that a region spans, and Tally by all of them.
        # Where a flat region leaves a feature undefined, it gives NaN.
        spans_all = np.ptp(grey[mask > 0]) + 1 == workload.levels
        for name, code in FEATURES.items():
            ours = record["features"][name]
            comparable = spans_all or not name.endswith("normalized")
            if comparable and abs(ours - by_code[code]) > 1e-6 * max(1, abs(ours)):
                raise RuntimeError(f"{workload.name}: {name} is {ours}, not {by_code[code]}")


def compare(workload: Workload, peer: Callable[..., dict[str, float]]) -> Finding:
    def theirs() -> list[dict[str, float]]:
        return [peer(grey, mask, workload.levels) for grey, mask in workload.regions]

    check(workload, theirs())
    rounds = [(cpu_seconds(workload.ours), cpu_seconds(theirs)) for _ in range(ROUNDS)]
    ours_ms, theirs_ms = (
        statistics.median(side) * 1e3 / len(workload.regions) for side in zip(*rounds, strict=True)
    )
    return Finding(
        "objects",
        workload.name,
        ours_ms,
        "ms",
        f"pictologics {importlib.metadata.version('pictologics')}",
        theirs_ms,
        workload.target,
        input=workload.description,
    )


def beside_pictologics(bench: Bench) -> Iterator[Finding]:
    os.environ |= {"NUMBA_NUM_THREADS": "1", "PICTOLOGICS_DISABLE_WARMUP": "1"}
    peer = importlib.import_module("pictologics.features.texture").calculate_glcm_features
    for workload in workloads(bench.photos):
        yield compare(workload, peer)
