"""`straighten`: finding sheets, and their proportions."""

import drawn
import numpy as np
import pytest
from PIL import Image
from programs import PHOTOS, flags, reports

A4 = 210 / 297


def find(picture, *output, **options):
    Image.fromarray(picture).save("in.ppm")
    return reports("straighten", *flags({"perspective": "sheet", **options}), "in.ppm", *output)


def assert_found(records, outlines, within=0.5):
    assert [record["sheet"] for record in records] == list(range(1, len(outlines) + 1))
    for record, outline in zip(records, outlines, strict=True):
        assert record["confidence"] >= 0.3
        assert np.linalg.norm(record["corners"] - outline, axis=1).max() <= within


def assert_declined(picture, **options):
    (record,) = find(picture, **options)
    assert record["status"] == "unchanged" and "sheet" in record["warnings"][0]


def flat_size(record):
    left_top, _, right_bottom, _ = drawn.moved(record["transform"], record["corners"])
    return right_bottom - left_top


def desk_of(kind, u, v, random):
    turn = random.uniform(0.1, 0.7)
    along, across = u * np.cos(turn) + v * np.sin(turn), v * np.cos(turn) - u * np.sin(turn)
    if kind == "wood":
        grain = drawn.mottle(along / 25, across, random, 12)
        return 115 + 30 * grain - 60 * drawn.band(across, 0, 3, period=260)
    if kind == "checked":
        return 150 - 45 * drawn.band(along, 0, 45, 90) - 45 * drawn.band(across, 0, 45, 90)
    return {"plain": 90, "white": 205}[kind]


def on_desk(seed, desk="plain", size=(600, 800), millimetres=35, proportions=A4, **attitude):
    """A printed sheet in uneven light, and its corners."""
    random = np.random.default_rng(seed)
    view = drawn.camera(size, millimetres, **{"roll": 6, "pitch": 24, "yaw": -15, **attitude})
    u, v = drawn.coordinates(size, view)
    half_height = 0.31 * min(size[1], size[0] / proportions)
    box = half_height * np.array([-proportions, -1, proportions, 1])
    ground = desk_of(desk, u, v, random)
    paper = 225 - 180 * drawn.text(u, v, random, 0.84 * box, max(14, half_height / 25))
    light = 0.93 + 0.07 * drawn.mottle(u, v, random, max(size))
    grey = light * (ground + drawn.rectangle(u, v, box) * (paper - ground))
    return drawn.exposed(grey, random), drawn.moved(view, drawn.corners(box))


def on_glass(prints, lid=240, size=(850, 1100), seed=0, sky=160):
    """Photographs, each given by its middle, its size and its tilt; and their corners."""
    random = np.random.default_rng(seed)
    grey, outlines = np.full(size[::-1], lid, np.float32), []
    for middle, (width, height), tilt in prints:
        view = drawn.scanner(size, tilt, middle - (np.array(size) - 1) / 2)
        box = np.array([-width, -height, width, height]) / 2
        u, v = drawn.coordinates(size, view)
        land = drawn.band(v + random.uniform(-0.3, 0.3) * u, 0, height)
        photograph = sky + land * (100 + 30 * drawn.mottle(u, v, random, 40) - sky)
        grey += drawn.rectangle(u, v, box) * (photograph - grey)
        outlines.append(drawn.moved(view, drawn.corners(box)))
    return drawn.exposed(grey, random), outlines


@pytest.mark.checks("straighten", "perspective=sheet")
@pytest.mark.parametrize("desk", ["plain", "wood", "checked", "white"])
@pytest.mark.parametrize("seed", range(3))
def test_a_sheet_on_a_desk_gets_its_corners_and_proportions(desk, seed):
    size, proportions, millimetres, roll, pitch, yaw = [
        ((600, 800), A4, 35, 6, 24, -15),
        ((1000, 750), 11 / 8.5, 26, -12, 18, 14),
        ((480, 640), 0.35, 50, 31, -20, 22),
    ][seed]
    picture, outline = on_desk(
        seed, desk, size, millimetres, proportions, roll=roll, pitch=pitch, yaw=yaw
    )
    assert_found(find(picture, "out.png"), [outline])
    flat = np.asarray(Image.open("out.png"))
    assert flat.shape[1] / flat.shape[0] == pytest.approx(proportions, rel=0.015)
    (x, y), (next_x, next_y) = outline.T, np.roll(outline, -1, axis=0).T
    assert flat.size >= np.sum(x * next_y - y * next_x) / 4  # half of the sheet's pixels
    inner = flat[2:-2, 2:-2]
    assert min(inner[[0, -1]].min(), inner[:, [0, -1]].min()) > 175  # no desk is left


@pytest.mark.parametrize(
    "desk", ["checked", *(pytest.param(d, marks=pytest.mark.thorough) for d in ["plain", "wood"])]
)
def test_corners_hold_at_a_cameras_resolution(desk):
    picture, outline = on_desk(4, desk, (2448, 3264), 28, roll=-9)
    assert_found(find(picture), [outline])


@pytest.mark.parametrize("seed", range(3))
def test_a_receipt_is_not_lost_among_a_cloths_longer_lines(seed):
    picture, outline = on_desk(seed, "checked", (1000, 700), proportions=0.4, roll=16, pitch=-10)
    assert_found(find(picture, max_sheets=3), [outline])


def test_colour_alone_shows_a_sheet():
    sheet, outline = on_desk(5)
    paper = np.clip((sheet[..., None] - 90.0) / 120, 0, 1)
    picture = np.uint8(paper * [190, 190, 190] + (1 - paper) * [230, 185, 110])  # equally light
    assert_found(find(picture), [outline])


@pytest.mark.checks("straighten", "focal-length")
def test_the_focal_length_decides_where_two_sides_look_parallel():
    """The outline then tells nothing of the lens, and the height goes as the secant of the pitch."""
    picture, _ = on_desk(6, millimetres=60, pitch=30, yaw=0)
    for options, millimetres in [({"focal_length": 60}, 60), ({}, 28)]:
        width, height = flat_size(find(picture, **options)[0])
        slope = np.tan(np.radians(30)) * millimetres / 60
        expected = A4 / np.cos(np.radians(30)) / np.hypot(1, slope)
        assert width / height == pytest.approx(expected, rel=0.005)


@pytest.mark.parametrize("tab", [0, 12])
def test_the_corners_of_a_curled_sheet_are_its_own(tab):
    size, box = (600, 800), (-200, -280, 200, 280)
    view = drawn.scanner(size, 5)
    u, v = drawn.coordinates(size, view)
    curl = 14 * np.clip(v / 140 - 1, 0, None) ** 2 * np.clip(u / 200, 0, None)
    sticks_out = tab * np.clip((v - 20) / 60, 0, 1) * (v < 100) * (u > 0)
    paper = drawn.rectangle(u + curl, v, box) + (sticks_out > 0) * (u < 200 + sticks_out)
    picture = drawn.exposed(70 + 150 * np.minimum(paper, 1), np.random.default_rng(7))
    corners = drawn.corners(box) - [(0, 0), (0, 0), (13, 0), (0, 0)]
    assert_found(find(picture), [drawn.moved(view, corners)], within=3)


def test_only_the_selection_is_searched():
    picture, outlines = on_glass(THREE_PRINTS)
    mask = np.zeros_like(picture)
    mask[560:] = 255
    Image.fromarray(mask).save("mask.png")
    assert_found(find(picture, max_sheets=3, mask="mask.png"), outlines[2:])


THREE_PRINTS = [
    ((215, 300), (330, 220), 7),
    ((630, 260), (260, 390), -4),
    ((330, 820), (420, 300), 2),
]


@pytest.mark.checks("straighten", "max-sheets")
@pytest.mark.parametrize(("lid", "sky"), [(240, 160), (15, 160), (240, 228)])
def test_prints_come_in_reading_order(lid, sky):
    picture, outlines = on_glass(THREE_PRINTS, lid, sky=sky)
    records = find(picture, max_sheets=8)
    assert_found(records, outlines)
    for record, (_, size, tilt) in zip(records, THREE_PRINTS, strict=True):
        assert record["angle"] == pytest.approx(tilt, abs=0.05)
        assert flat_size(record) == pytest.approx(size, abs=1)
    assert_found(find(picture, max_sheets=2), outlines[1:])  # the largest


def test_many_small_prints_in_close_rows():
    random = np.random.default_rng(8)
    places = [(x, y) for y in range(80, 600, 110) for x in range(90, 600, 140)]
    prints = [(place, (128, 96), random.uniform(-1.5, 1.5)) for place in places]
    picture, outlines = on_glass(prints, size=(600, 600))
    assert_found(find(picture, max_sheets=64), outlines)


@pytest.mark.parametrize("lid", [240, 15])
def test_prints_may_touch_the_rim(lid):
    in_a_corner, along_a_side = ((179.5, 119.5), (360, 240), 0), ((699.5, 480), (300, 400), 0)
    less_a_corner = ((250, 950), (380, 270), 8)
    picture, outlines = on_glass([in_a_corner, less_a_corner, along_a_side], lid)
    assert_found(find(picture, max_sheets=3), [outlines[0], outlines[2], outlines[1]])


def test_prints_are_only_levelled_without_perspective():
    picture, outlines = on_glass(THREE_PRINTS)
    records = find(picture, perspective="off", max_sheets=3)
    assert_found(records, outlines)
    assert all(record["transform"][6:8] == [0, 0] for record in records)


@pytest.mark.parametrize(("rise", "shadow"), [(0, 60), (10, 60), (18, 40)])
def test_an_open_book_gives_its_two_pages(rise, shadow):
    """Each page's outer edge is `rise` higher at the head, and lower at the foot, than the fold."""
    random, size = np.random.default_rng(9), (900, 700)
    view = drawn.camera(size, 30, roll=3, pitch=12)
    u, v = drawn.coordinates(size, view)
    v_on_page = v / (1 + rise / 240 * np.abs(u) / 340)
    ink = drawn.text(np.abs(u), v_on_page, random, (40, -200, 310, 200), 16)
    paper = 225 - 170 * ink - shadow * np.exp(-np.abs(u) / 8)
    grey = 70 + drawn.rectangle(u, v_on_page, (-340, -240, 340, 240)) * (paper - 70)
    picture, outer = drawn.exposed(grey, random), 240 + rise
    left = [(-340, -outer), (0, -240), (0, 240), (-340, outer)]
    right = [(0, -240), (340, -outer), (340, outer), (0, 240)]
    assert_found(find(picture, max_sheets=2), drawn.moved(view, [left, right]), within=2.5)


def test_a_single_page_is_not_split():
    picture, outline = on_desk(10, proportions=1 / A4)
    assert_found(find(picture, max_sheets=2), [outline])


@pytest.mark.parametrize("most", [1, 4])
@pytest.mark.parametrize("part", ["text", "table", "bold frame", "figure", "scanner's strip"])
def test_nothing_on_a_page_is_a_sheet(part, most):
    random, size = np.random.default_rng(11), (850, 1100)
    u, v = drawn.coordinates(size, drawn.scanner(size, 2))
    box = np.array([-300, -150, 300, 400])
    inside, words = (
        drawn.rectangle(u, v, box),
        drawn.text(u, v, random, (-330, -450, 330, -200), 17),
    )
    ink = {
        "text": words,
        "table": inside * np.maximum(drawn.band(u, 0, 2, 99.7), drawn.band(v + 150, 0, 2, 49.8)),
        "bold frame": inside - drawn.rectangle(u, v, box + [22, 22, -22, -22]),
        "figure": words + inside * (0.6 + 0.2 * drawn.mottle(u, v, random, 60)),
        "scanner's strip": drawn.rectangle(*np.indices(size[::-1], float), (-1, -1, 600, 70)),
    }[part]
    assert_declined(drawn.exposed(240 - 210 * ink, random), max_sheets=most)


@pytest.mark.parametrize(
    "name", ["astronaut.png", "camera.png", "chelsea.png", "brick.png", "page.png"]
)
def test_a_photograph_without_a_sheet_is_declined(name):
    assert_declined(np.asarray(Image.open(PHOTOS / name)))


@pytest.mark.parametrize("shape", [(1, 1), (1, 700), (700, 3), (21, 21), (22, 512), (300, 400)])
def test_noise_of_any_size_is_declined(shape):
    assert_declined(np.random.default_rng(12).integers(0, 256, shape, np.uint8), max_sheets=2)


@pytest.mark.parametrize("seed", range(4))
def test_a_bare_checked_cloth_is_declined(seed):
    random, size = np.random.default_rng(seed), (640, 480)
    u, v = drawn.coordinates(size, drawn.camera(size, 30, pitch=20))
    assert_declined(drawn.exposed(desk_of("checked", u, v, random), random))
