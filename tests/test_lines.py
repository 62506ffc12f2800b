"""`lines`: its cases, its accuracy and its files."""

import csv
import io
import xml.etree.ElementTree as xml
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from programs import PHOTOS, flags, read_bands, reports, run, text_page, write_png, write_tiff
from skimage.transform import hough_line


def lines(pixels, **options):
    return reports("lines", *flags(options), write_png("input.png", np.uint8(pixels)))[0]["lines"]


def accumulator(pixels, **options):
    lines(pixels, accumulator="votes.tif", **{"edges": "bright", **options})
    return read_bands("votes.tif")["votes"]


def distances(shape, theta, rho):
    y, x = np.indices(shape)
    return x * np.cos(np.radians(theta)) + y * np.sin(np.radians(theta)) - rho


def stroke(shape, theta, rho, width=2):
    """The share of each pixel that an antialiased line covers."""
    return np.clip(width / 2 + 0.5 - np.abs(distances(shape, theta, rho)), 0, 1)


def errors(found, theta, rho):
    """Of the nearest line, in degrees and pixels."""
    both_ways = [
        (line["theta"] + turn, line["rho"] * (-1 if turn else 1))
        for line in found
        for turn in (-180, 0, 180)
    ]
    return min(((abs(t - theta), abs(r - rho)) for t, r in both_ways), key=sum)


def test_one_column():
    pixels = np.zeros((100, 100))
    pixels[:, 30] = 255
    expected = [{"theta": 0, "rho": 30, "votes": 100, "segments": [[30, 0, 30, 99]]}]
    assert lines(pixels, edges="bright") == lines(255 - pixels, edges="dark") == expected
    assert lines(pixels, edges="bright", angle_range="0,0") == expected
    assert lines(pixels) == expected, "a stroke's two edges give its centre line"


@pytest.mark.parametrize("angles, theta, rho", [("0.06,90.5", 90, 20), ("-90,90", -90, -20)])
def test_a_horizontal_line_is_found_once(angles, theta, rho):
    pixels = np.zeros((60, 200))
    pixels[20] = 255
    (line,) = lines(pixels, edges="bright", angle_range=angles)
    assert (line["theta"], line["rho"]) == pytest.approx((theta, rho), abs=1e-3)


@pytest.mark.parametrize("rho_step", [0.25, 1, 7])
def test_corners_vote_in_every_column(rho_step):
    pixels = np.zeros((37, 101))
    pixels[::36, ::100] = 255
    votes = accumulator(pixels, rho_step=rho_step, angle_range="-180,180", angle_step=0.5)
    assert votes.shape == (2 * int(np.ceil(np.hypot(37, 101) / rho_step)) + 1, 720)
    assert votes.dtype == np.uint32 and (votes.sum(0) == 4).all()


def test_scikit_image_has_the_same_accumulator():
    hits = np.random.default_rng(1).random((300, 400)) < 0.05
    # Off the multiples of 30°, where exact halves round either way.
    theirs = hough_line(hits, np.radians(np.arange(-89.9, 90)))[0].astype(int)
    ours = accumulator(255 * hits, angle_range="-89.9,90").astype(int)
    assert np.abs(ours - theirs).max() <= 1
    assert np.abs(ours - theirs).sum() / 2 <= 1e-5 * theirs.sum()


def test_order_is_by_votes_then_theta_then_rho():
    pixels = np.zeros((200, 200))
    pixels[:150, [120, 40]] = pixels[170, :150] = pixels[:, 180] = 255
    found = [
        (line["votes"], line["theta"], line["rho"])
        for line in lines(pixels, edges="bright", refine=True)
    ]
    assert [(votes, round(theta), round(rho)) for votes, theta, rho in found] == [
        (200, 0, 180),
        (151, -90, -170),
        (151, 0, 40),
        (151, 0, 120),
    ]
    assert len(lines(pixels, edges="bright", max_lines=2)) == 2


@pytest.mark.parametrize(
    "shape, share", [((512, 512), 0.05), ((900, 700), 0.4), ((2000, 12), 0.05), ((99, 99), 0)]
)
@pytest.mark.parametrize("edges", ["bright", "canny"])
def test_noise_has_no_lines(shape, share, edges):
    write_png("noise.png", np.uint8(255 * (np.random.default_rng(2).random(shape) < share)))
    done = run("lines", f"--edges={edges}", "noise.png")
    assert b'"lines": []' in done.stdout and "No lines" in done.stderr


@pytest.mark.parametrize("edges", ["bright", "canny"])
def test_accuracy(edges):
    random, all_errors = np.random.default_rng(3), []
    for _ in range(15):
        thetas = random.uniform(-90, -55) + 45 * np.arange(4)
        through = random.uniform(130, 380, (4, 2))
        truth = [
            (t, x * np.cos(np.radians(t)) + y * np.sin(np.radians(t)))
            for t, (x, y) in zip(thetas, through, strict=True)
        ]
        ink = np.max([stroke((512, 512), *line) for line in truth], axis=0)
        found = lines(
            np.clip(50 + 150 * ink + random.normal(0, 20, ink.shape), 0, 255), edges=edges
        )
        assert len(found) == 4
        all_errors += [errors(found, *line) for line in truth]
    degrees, pixels = np.mean(all_errors, axis=0)
    print(f"mean error {degrees:.4f}° and {pixels:.4f} px")
    assert degrees <= 0.01 and pixels <= 0.05


@pytest.mark.parametrize("width, edges", [(1, "canny"), (5, "canny"), (9, "bright")])
@pytest.mark.parametrize("theta", [0, 33.3, 45, 89.7])
def test_a_stroke_is_one_line(width, edges, theta):
    (line,) = lines(40 + 180 * stroke((300, 300), theta, 150.3, width), edges=edges)
    assert errors([line], theta, 150.3) <= (0.05, 0.1) or edges == "bright"


def test_a_step_is_placed_between_its_pixels():
    (line,) = lines(np.tile(np.arange(90) > 40, (120, 1)) * 100 + 50)
    assert (line["theta"], line["rho"]) == pytest.approx((0, 40.5), abs=0.02)


def test_rules_are_not_buried_by_text():
    page = np.array(text_page(np.random.default_rng(4)))
    page[[305, 905], 100:1170] = page[100:1500, 640] = 0
    strongest = lines(page, max_lines=3)
    for truth in [(-90, -305), (-90, -905), (0, 640)]:
        assert sum(errors(strongest, *truth)) < 0.7


def test_segments_and_masks():
    pixels = np.zeros((50, 300))
    pixels[25, 10:100] = pixels[25, 105:150] = pixels[25, 156:200] = pixels[25, 250:279] = 255
    assert lines(pixels, edges="bright")[0]["segments"] == [[10, 25, 149, 25], [156, 25, 199, 25]]
    assert lines(pixels, edges="bright", min_length=500)[0]["segments"] == []
    write_png("mask.png", np.uint8(np.indices(pixels.shape)[1] < 100))
    assert lines(pixels, edges="bright", mask="mask.png")[0]["votes"] == 90


def test_tables_and_vectors():
    found = reports("lines", PHOTOS / "text.png", "a.svg")[0]["lines"]
    segments = [segment for line in found for segment in line["segments"]]
    groups = {group.get("id"): list(group) for group in xml.parse("a.svg").getroot()}
    assert len(groups["lines"]) == len(found)
    assert [
        [float(line.get(key)) for key in ["x1", "y1", "x2", "y2"]] for line in groups["segments"]
    ] == segments
    rows = list(
        csv.DictReader(
            io.StringIO(run("lines", "--format=csv", PHOTOS / "text.png", "a.mvg").stdout.decode())
        )
    )
    assert [
        [float(row[key]) for key in ["x1", "y1", "x2", "y2"]] for row in rows if row["x1"]
    ] == segments
    assert Path("a.mvg").read_text().count("\nline ") == len(found) + len(segments)
    assert b"theta" in run("lines", "--format=table", PHOTOS / "text.png").stdout


@pytest.mark.parametrize("kind, white", [("uint8", 255), ("uint16", 65535), ("float32", 1)])
def test_pictures(kind, white):
    pixels = np.full((80, 120), white * 0.2).astype(kind)
    pixels[:, 30] = white
    run(
        "lines",
        "--edges=bright",
        "--edge-map=edges.png",
        "--accumulator=votes.png",
        write_tiff("a.tif", pixels),
        "over.tif",
    )
    over = np.dstack(list(read_bands("over.tif").values()))
    assert (
        over.dtype == kind
        and over[40, 30].tolist() == [white, 0, 0]
        and (over[:, 40:] == pixels[0, 0]).all()
    )
    assert (np.asarray(Image.open("edges.png")) == 255 * (pixels == white)).all()
    assert Image.open("votes.png").mode == "RGB"


def test_an_accumulator_that_cannot_fit_is_refused():
    message = run(
        "lines",
        "--angle-step=0.01",
        "--rho-step=0.25",
        "--memory=100",
        PHOTOS / "camera.png",
        status=1,
    ).stderr
    assert all(part in message for part in ["MB", "angle-step", "rho-step"])
