"""`cooccurrence` on the pages of a file, and the options that make values comparable."""

import csv
import io
import itertools

import numpy as np
import pytest
import tifffile
from oracles.definitions import ANGLES, assert_close, combined, directed_counts
from oracles.ibsi import IBSI_NAMES, ibsi_phantom, ibsi_values
from PIL import Image
from programs import (
    BUILD,
    EMULATED,
    cooccurrence,
    flags,
    photo,
    reports,
    run,
    same_bytes,
    texture,
    write_png,
    write_tiff,
)

# One of each two opposite neighbours of a voxel, as (dx, dy, dz).
THIRTEEN = [step for step in itertools.product([-1, 0, 1], repeat=3) if step > (0, 0, 0)]


def write_stack(path, pages, **options):
    tifffile.imwrite(path, pages, photometric="minisblack", **options)
    return path


def records(path, **options):
    return reports("cooccurrence", *flags(options), path)


def refusal(path, status=1, **options):
    return run("cooccurrence", *flags(options), path, status=status).stderr


def scan(shape=(7, 22, 30)):
    """Values as in CT, whose range differs from slice to slice."""
    noise = np.random.default_rng(5).integers(-300, 500, shape)
    return np.int16(noise + 90 * np.arange(shape[0])[:, None, None])


def blobs(shape=(7, 22, 30)):
    """Labels that are ragged, touch each other and come in several pieces."""
    z, y, x = np.indices(shape)
    labels = (z // 3 * 5 + y // 8 * 3 + (x + z) // 9) % 7
    return np.uint16(np.where(np.random.default_rng(6).random(shape) < 0.1, 0, labels * 300))


def levels_of(values, kept, count, spanning=None):
    """Negative where a value is not kept."""
    spanning = values[kept] if spanning is None else spanning
    low, high = int(spanning.min()), int(spanning.max())
    return np.where(
        kept, np.clip(count * (np.int64(values) - low) // (high - low), 0, count - 1), -1
    )


@pytest.mark.checks("cooccurrence", "stack=pages stack=slices stack=volume")
@pytest.mark.parametrize(
    "stack, combine, column",
    [
        ("pages", "mean", "2d_averaged"),
        ("pages", "merge", "2d_slice_merged"),
        ("slices", "mean", "25d_direction_merged"),
        ("slices", "merge", "25d_merged"),
        ("volume", "mean", "3d_averaged"),
        ("volume", "merge", "3d_merged"),
    ],
)
def test_ibsi_phantom(stack, combine, column):
    values, mask = ibsi_phantom()
    found = records(
        write_stack("phantom.tif", values),
        mask=write_stack("mask.tif", mask),
        stack=stack,
        combine=combine,
        levels=6,
        range="1,7",
        first_level=1,
        features=",".join(IBSI_NAMES),
    )
    assert len(found) == (len(values) if stack == "pages" else 1)
    means = {name: np.mean([one["features"][name] for one in found]) for name in IBSI_NAMES}
    assert {name: float(f"{mean:.3g}") for name, mean in means.items()} == ibsi_values(column)


def test_a_volumes_matrices_are_numpys_counts():
    values, kept = scan(), blobs() > 600
    kept[[0, -1]] = kept[:, :3] = kept[:, :, 21:] = False
    path, mask = write_stack("scan.tif", values), write_stack("mask.tif", np.uint8(kept))
    levels = levels_of(values, kept, 9)
    own = [(2, -1, 1), (0, 3, -2), (1, 0, 0), (0, 0, 9)]
    for options, offsets in [
        ({}, THIRTEEN),
        ({"distance": 2}, [tuple(2 * np.array(step)) for step in THIRTEEN]),
        ({"offsets": "2,-1,1;0,3,-2;1,0;0,0,9"}, own),
    ]:
        record = cooccurrence(path, mask=mask, stack="volume", levels=9, directed=True, **options)
        given = [(one["dx"], one["dy"], one["dz"]) for one in record["matrices"]]
        assert sorted(max(step, tuple(-n for n in step)) for step in given) == sorted(
            max(step, tuple(-n for n in step)) for step in offsets
        )
        for matrix, offset in zip(record["matrices"], given, strict=True):
            assert matrix["counts"] == directed_counts(levels, 9, *offset).tolist()


@pytest.mark.checks("cooccurrence", "range-of=image range-of=label")
@pytest.mark.parametrize("range_of", ["image", "label"])
@pytest.mark.parametrize("stack, offsets", [("volume", THIRTEEN), ("slices", ANGLES)])
def test_a_labelled_volume_follows_the_definitions(stack, offsets, range_of):
    values, labels = scan(), blobs()
    kept = values % 11 > 0
    found = records(
        write_stack("scan.tif", values),
        labels=write_stack("labels.tif", labels),
        mask=write_stack("mask.tif", np.uint8(kept)),
        stack=stack,
        range_of=range_of,
        levels=12,
        features="all",
    )
    assert [record["label"] for record in found] == sorted(set(labels.ravel()) - {0})
    for record in found:
        own = kept & (labels == record["label"])
        spanning = values[own if range_of == "label" else kept]
        levels = levels_of(values, own, 12, spanning)
        assert record["range"] == [spanning.min(), spanning.max()]
        assert record["pixels"] == own.sum()
        assert record["pairs"] == sum(directed_counts(levels, 12, *step).sum() for step in offsets)
        expected = combined(levels, 12, offsets=offsets)
        assert record["features"] == pytest.approx(expected, rel=1e-9, abs=1e-7)


@pytest.mark.parametrize(
    "options",
    [{}, {"range": "5%,90%"}, {"quantize": "log"}, {"quantize": "equal-count"}, {"bin_width": 40}],
    ids=str,
)
def test_a_label_with_its_own_range_measures_as_through_a_mask(options):
    values, labels = scan()[3] / np.float32(3), blobs()[3]
    options = {"features": "all", **options}
    path = write_tiff("image.tif", values)
    record = records(path, labels=write_tiff("labels.tif", labels), range_of="label", **options)[1]
    masked = cooccurrence(path, mask=write_png("mask.png", labels == record["label"]), **options)
    assert all(record.get(name) == masked.get(name) for name in ["features", "range", "levels"])


@pytest.mark.parametrize("range_of", ["image", "label"])
def test_memory_does_not_change_a_stacks_result(range_of):
    """With little memory the stack is cut into tiles, and the largest label is not gathered."""
    shape = (12, 90, 300)
    labels = blobs(shape)
    labels[:, 20:] = 7
    arguments = [
        *flags({"stack": "volume", "levels": 8, "range_of": range_of, "features": "all"}),
        f"--labels={write_stack('labels.tif', labels)}",
        write_stack("scan.tif", scan(shape), compression="zlib"),
    ]
    expected = run("cooccurrence", "--device=cpu", *arguments).stdout
    assert run("cooccurrence", "--device=cpu", "--memory=1", *arguments).stdout == expected


def test_a_stack_on_the_emulated_gpu():
    if not (BUILD / "tests/emulator/libcuda.so.1").exists():
        pytest.skip("the emulated driver is not built")
    path = write_stack("scan.tif", scan())
    for name in ["mask", "labels"]:
        arguments = ["--stack=volume", "--levels=4", f"--{name}={write_stack('map.tif', blobs())}"]
        done = run("cooccurrence", "--device=cuda", "--verbose", *arguments, path, env=EMULATED)
        assert "pairs on Emulated" in done.stderr
        assert done.stdout == run("cooccurrence", "--device=cpu", *arguments, path).stdout


@pytest.mark.checks("cooccurrence", "range-of=stack")
def test_pages_share_the_stacks_range():
    values, kept = scan(), blobs()[0] > 0
    found = records(
        write_stack("scan.tif", values), range_of="stack", mask=write_png("mask.png", kept)
    )
    assert [record["page"] for record in found] == list(range(1, 8))
    for record, page in zip(found, values, strict=True):
        assert record["range"] == [values[:, kept].min(), values[:, kept].max()]
        expected = combined(levels_of(page, kept, 32, values[:, kept]), 32)
        assert record["features"]["contrast"] == pytest.approx(expected["contrast"])
    table = run("cooccurrence", "--range-of=stack", "--format=csv", "scan.tif").stdout.decode()
    assert table.startswith("file,page,status,error,contrast,")
    assert [row["page"] for row in csv.DictReader(io.StringIO(table))] == list("1234567")


def test_a_stack_has_one_picture_and_one_row():
    path = write_stack("scan.tif", scan())
    run("cooccurrence", "--stack=volume", path, "matrix.png")
    assert Image.open("matrix.png").width > 32
    run("cooccurrence", "--stack=volume", "--combine=separate", "--features=asm", path, "a.csv")
    with open("a.csv") as table:
        (row,) = csv.DictReader(table)
    assert {"asm_1,0,0", "asm_0,0,1", "asm_1,1,1"} < set(row)


def test_the_frames_of_an_animation_are_a_stack():
    frames = np.uint8([photo(), photo()[::-1], photo()[:, ::-1]]) // 8 * 8
    first, *rest = map(Image.fromarray, frames)
    first.save("frames.gif", save_all=True, append_images=rest)
    expected = combined(np.int64(frames // 8), 32, offsets=THIRTEEN)["entropy"]
    record = cooccurrence("frames.gif", stack="volume", channel="green")
    assert record["features"]["entropy"] == pytest.approx(expected)


def test_what_makes_no_stack_is_refused():
    path = write_stack("scan.tif", scan())
    for name, slices in [("mask", 1), ("mask", 8), ("labels", 6)]:
        other = write_stack("map.tif", blobs((slices, 22, 30)))
        assert (
            f"{name}: map.tif: its number of slices is {slices}, and the image's is 7"
            in refusal(path, stack="slices", **{name: other})
        )
    write_stack(path, scan()[0, :9], append=True)
    assert "Page 8 differs from the first" in refusal(path, stack="volume")
    assert "needs cooccurrence with stack=volume" in refusal(path, 2, offsets="1,0,1")
    assert "use offsets" in refusal(path, 2, stack="volume", angles=0)


def test_a_mask_that_keeps_nothing_gives_no_values():
    mask = write_stack("mask.tif", np.zeros((7, 22, 30), np.uint8))
    record = cooccurrence(write_stack("scan.tif", scan()), stack="volume", mask=mask)
    assert set(record["features"].values()) == {None}


@pytest.mark.checks("texture cooccurrence", "bin-width")
@pytest.mark.parametrize("limits", [None, (-110, 190)])
def test_bin_width(limits):
    values = scan()[0]
    low, high = limits or (values.min(), values.max())
    count = int((high - low) // 25 + 1)
    levels = (np.clip(np.int64(values), low, high) - low) // 25
    options = {"bin_width": 25, "features": "all", **({"range": "-110,190"} if limits else {})}
    record = cooccurrence(values, **options)
    assert record["levels"] == count == len(record["matrices"][0]["counts"])
    assert record["features"] == pytest.approx(combined(levels, count), rel=1e-9, abs=1e-9)
    expected = combined(levels[7:14, 7:14], count)
    for name, found in texture(values, **options).items():
        assert_close(name, found[10, 10], expected[name])


def test_each_channel_has_its_own_number_of_bins():
    bands = np.dstack([scan()[0] // 4, scan()[1]])
    options = {"bin_width": 20, "features": "homogeneity-normalized"}
    both = cooccurrence(bands, channel="1,2", **options)
    alone = cooccurrence(bands, channel=1, **options)
    assert both["1_levels"] == alone["levels"] < both["2_levels"]
    assert next(iter(both["features"].values())) == next(iter(alone["features"].values()))
    maps = texture(bands, channel="1,2", **options)
    first = {"homogeneity-normalized": maps["1_homogeneity-normalized"]}
    assert same_bytes(first, texture(bands, channel=1, **options))


def test_bins_of_bytes_span_all_256_values():
    assert cooccurrence(photo(), bin_width=8)["features"] == cooccurrence(photo())["features"]
    assert cooccurrence(photo(), bin_width=1)["levels"] == 256


def test_too_many_bins_are_refused_with_a_width_that_fits():
    path, labels = write_tiff("image.tif", scan()[0]), write_tiff("labels.tif", blobs()[0])
    for options in [{}, {"labels": labels, "range_of": "label"}]:
        advice = refusal(path, bin_width=2, **options).split("A width of ")[1].split()[0]
        assert max(one["levels"] for one in records(path, bin_width=advice, **options)) in (
            255,
            256,
        )
    assert "quantize=linear" in refusal(path, 2, bin_width=9, quantize="log")
    assert "above 0" in refusal(path, 2, bin_width=0)
