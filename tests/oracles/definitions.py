"""The co-occurrence features straight from their definitions, in float64."""

import numpy as np

ANGLES = [(1, 0), (1, -1), (0, -1), (-1, -1)]


def directed_counts(levels, count, dx, dy, dz=0):
    """`levels` is a picture or a stack, and negative where a pixel is invalid."""
    levels = levels.reshape(-1, *levels.shape[-2:])
    others = np.indices(levels.shape).reshape(3, -1).T + np.array([dz, dy, dx])
    inside = ((others >= 0) & (others < levels.shape)).all(axis=1)
    first, second = levels.ravel()[inside], levels[tuple(others[inside].T)]
    valid = (first >= 0) & (second >= 0)
    counts = np.zeros((count, count), np.int64)
    np.add.at(counts, (first[valid], second[valid]), 1)
    return counts


def entropy(p):
    return -np.sum(p[p > 0] * np.log2(p[p > 0]))


def mcc(p):
    used = p.sum(1) > 0
    scaled = p[used][:, used] / np.sqrt(np.outer(p.sum(1)[used], p.sum(1)[used]))
    return np.sort(np.abs(np.linalg.eigvalsh(scaled)))[-2] if used.sum() > 1 else 1


def features(counts, first_level=0):
    count = len(counts)
    p = (counts + counts.T) / (2 * counts.sum())
    i, j = np.indices(p.shape) + first_level
    mean = np.sum(p * i)
    d, s = np.abs(i - j), i + j - 2 * mean
    flat = np.count_nonzero(p.sum(1)) == 1
    joint, marginal = entropy(p), entropy(p.sum(1))

    def expect(values):
        return np.sum(p * values)

    return {
        "maximum": p.max(),
        "mean": mean,
        "variance": expect((i - mean) ** 2),
        "entropy": joint,
        "dissimilarity": expect(d),
        "difference-average": expect(d),
        "difference-variance": expect((d - expect(d)) ** 2),
        "difference-entropy": entropy(np.bincount(d.ravel(), p.ravel())),
        "sum-average": 2 * mean,
        "sum-variance": expect(s**2),
        "sum-entropy": entropy(np.bincount((i + j).ravel(), p.ravel())),
        "asm": np.sum(p**2),
        "energy": np.sqrt(np.sum(p**2)),
        "contrast": expect(d**2),
        "inverse-difference": expect(1 / (1 + d)),
        "inverse-difference-normalized": expect(1 / (1 + d / count)),
        "homogeneity": expect(1 / (1 + d**2)),
        "homogeneity-normalized": expect(1 / (1 + d**2 / count**2)),
        "inverse-variance": np.sum(p[d > 0] / d[d > 0] ** 2),
        "correlation": 1 if flat else expect((i - mean) * (j - mean)) / expect((i - mean) ** 2),
        "autocorrelation": expect(i * j),
        "cluster-tendency": expect(s**2),
        "cluster-shade": expect(s**3),
        "cluster-prominence": expect(s**4),
        "imc1": 0 if flat else (joint - 2 * marginal) / marginal,
        "imc2": np.sqrt(max(0, 1 - np.exp(-2 * (2 * marginal - joint)))),
        "mcc": mcc(p),
    }


FEATURES = list(features(np.eye(2)))


def combined(levels, count, combine="mean", offsets=ANGLES, first_level=0):
    """None if there is no pair."""
    matrices = [directed_counts(levels, count, *offset) for offset in offsets]
    matrices = [sum(matrices)] if combine == "merge" else matrices
    each = [features(counts, first_level) for counts in matrices if counts.any()]
    reduce = np.ptp if combine == "range" else np.mean
    return {name: reduce([one[name] for one in each]) for name in each[0]} if each else None


def assert_close(name, actual, expected):
    tolerance = 1e-3 if name == "imc2" else 1e-5 * max(1, abs(expected))
    assert abs(actual - expected) <= tolerance, f"{name} is {actual}, not {expected}"
