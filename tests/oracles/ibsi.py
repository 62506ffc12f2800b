"""IBSI's digital phantom and its published co-occurrence values, if they are beside the checkout."""

import csv
from pathlib import Path

import numpy as np
import pytest

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "data"

# In the order of the published table.
IBSI_NAMES = [
    "maximum", "mean", "variance", "entropy", "difference-average", "difference-variance",
    "difference-entropy", "sum-average", "sum-variance", "sum-entropy", "asm", "contrast",
    "dissimilarity", "inverse-difference", "inverse-difference-normalized", "homogeneity",
    "homogeneity-normalized", "inverse-variance", "correlation", "autocorrelation",
    "cluster-tendency", "cluster-shade", "cluster-prominence", "imc1", "imc2",
]  # fmt: skip


def table(name):
    if not (FOLDER / name).exists():
        pytest.skip("the IBSI phantom is not beside the checkout")
    lines = (FOLDER / name).read_text().splitlines()
    return list(csv.DictReader(line for line in lines if not line.startswith("#")))


def ibsi_phantom():
    """Its values and its mask, by slice, row and column."""
    volume = np.zeros((2, 4, 4, 5), np.uint8)
    for voxel in table("ibsi_phantom.csv"):
        z, y, x, value, mask = (int(voxel[key]) for key in ["z", "y", "x", "value", "mask"])
        volume[:, z, y, x] = value, mask
    return volume


def ibsi_values(column):
    rows = table("ibsi_glcm_reference.csv")
    return {name: float(row[column]) for name, row in zip(IBSI_NAMES, rows, strict=True)}
