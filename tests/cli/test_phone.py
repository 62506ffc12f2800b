"""Depth maps and mattes within phones' files, and .flo files.

A map is right if it gives the result of the same map in a file of its own, which Pillow decodes
and turns.
"""

import struct
from pathlib import Path

import numpy as np
import phone_files as phone
import pytest
from phone_files import DISPARITY, GAIN_MAP, HAIR, MATTE, apple_jpeg, encoded, gdepth_jpeg, shown
from PIL import Image, ImageCms, ImageSequence
from programs import TOP, photo, reports, run, write_png, write_tiff

SAMPLES = TOP.parent / "shared" / "data" / "phone"
PICTURE = photo(128, 192, colour=True)
GREY = photo(128, 192)
DEPTH, SUBJECT = phone.slope(), phone.cut_out()
FAR_IS_WHITE = encoded(255 - DEPTH, "PNG")
PORTRAIT = [(DEPTH[::-1], GAIN_MAP), (SUBJECT[::-1], HAIR), (SUBJECT, MATTE), (DEPTH, DISPARITY)]
BLUR = ["lens-blur", "--radius=5", "--device=cpu"]


def write(name, content):
    Path(name).write_bytes(content)
    return name


def result(name, *options, command=BLUR, **more):
    run(*command, *options, name, "result.png", **more)
    return np.asarray(Image.open("result.png")).astype(int)


def expected(name, command=BLUR, **maps):
    options = [f"--{option}={write_png(f'{option}.png', maps[option])}" for option in maps]
    return result(name, *options, command=command)


def refusal(name, *options, command=BLUR):
    message = run(*command, *options, name, "refused.png", status=1).stderr
    assert not Path("refused.png").exists()
    return message


@pytest.mark.parametrize("orientation", range(1, 9))
def test_apple_jpeg_maps_turn_with_the_picture(orientation):
    name = write("a.jpg", apple_jpeg(PICTURE, PORTRAIT, orientation, order="<>"[orientation % 2]))
    maps = {"depth": shown(DEPTH, orientation), "subject": shown(SUBJECT, orientation)}
    assert (result(name, "--depth=embedded", "--subject=embedded") == expected(name, **maps)).all()


@pytest.mark.parametrize("quarter_turns", range(4))
def test_heic_maps_turn_with_the_picture(quarter_turns):
    extras = {phone.HEIF_GAIN_MAP: DEPTH[::-1], phone.HEIF_MATTE: SUBJECT, phone.HEIF_DEPTH: DEPTH}
    name = write("a.heic", phone.heic((GREY, extras), quarter_turns=quarter_turns))
    maps = {"depth": np.rot90(DEPTH, quarter_turns), "subject": np.rot90(SUBJECT, quarter_turns)}
    assert (result(name, "--depth=embedded", "--subject=embedded") == expected(name, **maps)).all()


def test_each_picture_of_a_heic_has_its_own_depth():
    depths = [DEPTH, DEPTH[:, ::-1]]
    write("a.heic", phone.heic(*((GREY, {phone.HEIF_DEPTH: depth}) for depth in depths)))
    first, second = (Image.fromarray(depth) for depth in depths)
    first.save("depths.tif", save_all=True, append_images=[second])
    pages = []
    for name in ["embedded", "depths.tif"]:
        run(*BLUR, f"--depth={name}", "a.heic", "pages.tif")
        pages.append([np.array(page) for page in ImageSequence.Iterator(Image.open("pages.tif"))])
    assert np.array_equal(*pages) and not np.array_equal(*pages[0])


@pytest.mark.parametrize("layout", ["extended", "attributes", "elements"])
def test_gdepth_is_white_for_far(layout):
    file = gdepth_jpeg(PICTURE, FAR_IS_WHITE, None, 6, layout, edit_pieces=reversed)
    name = write("a.jpg", file)
    assert (result(name, "--depth=embedded") == expected(name, depth=np.rot90(DEPTH, -1))).all()


def test_gdepth_in_other_samples():
    deep = DEPTH.astype(np.uint16) * 250 + 99
    rgba = np.dstack([255 - DEPTH] * 3 + [np.full_like(DEPTH, 255)])
    for file, depth in [
        (encoded(65535 - deep, "PNG"), deep),
        (encoded(rgba, "PNG"), DEPTH),
        (encoded(255 - DEPTH), 255 - shown(255 - DEPTH)),
    ]:
        name = write("a.jpg", gdepth_jpeg(PICTURE, file))
        assert (result(name, "--depth=embedded") == expected(name, depth=depth)).all()


def test_distances_become_their_inverse():
    metres = {
        "apdi:AuxiliaryImageType": "depth",
        "apdi:NativeFormat": int.from_bytes(b"hdep", "big"),
        "apdi:FloatMinValue": 1,
        "apdi:FloatMaxValue": 4,
    }
    for file, stored in [
        (gdepth_jpeg(PICTURE, encoded(DEPTH, "PNG"), Format="RangeLinear", Near=1, Far=4), DEPTH),
        (apple_jpeg(PICTURE, [(DEPTH, metres)]), shown(DEPTH)),
    ]:
        nearness = (1 / (1 + 3 * (stored / 255)) - 1 / 4) / (1 - 1 / 4)
        depth = np.round(65535 * nearness).astype(np.uint16)
        name = write("a.jpg", file)
        assert np.abs(result(name, "--depth=embedded") - expected(name, depth=depth)).max() <= 1


@pytest.mark.parametrize("value", ["embedded", "a.jpg"])
def test_gdepth_gives_its_unblurred_original(value):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    file = gdepth_jpeg(PICTURE // 2, FAR_IS_WHITE, encoded(PICTURE), orientation=8)
    write("a.jpg", phone.with_segments(file, phone.segment(0xE2, b"ICC_PROFILE\0\1\1" + profile)))
    (report,) = reports(*BLUR, f"--depth={value}", "a.jpg", "b.png")
    assert "GImage:Data" in report["warnings"][0]
    made = Image.open("b.png")
    original = write_png("original.png", shown(PICTURE, 8))
    assert (np.asarray(made) == expected(original, depth=np.rot90(DEPTH))).all()
    assert made.info["icc_profile"] == profile and made.getexif().get(0x0112, 1) == 1


def test_another_depth_map_leaves_the_visible_picture():
    name = write("a.jpg", gdepth_jpeg(PICTURE // 2, FAR_IS_WHITE, encoded(PICTURE)))
    visible = write_png("visible.png", shown(PICTURE // 2))
    assert (expected(name, depth=DEPTH) == expected(visible, depth=DEPTH)).all()


def test_batches_standard_input_and_warp():
    write("a.jpg", apple_jpeg(PICTURE, PORTRAIT))
    write("b.jpg", gdepth_jpeg(PICTURE, encoded(DEPTH, "PNG")))
    write("c.jpg", encoded(PICTURE))
    batch = ["--batch", "--output=out/{stem}.png", "a.jpg", "b.jpg", "c.jpg"]
    done = reports("warp", "--depth=embedded", *batch, status=1)
    assert [report["status"] for report in done] == ["ok", "ok", "failed"]
    for stem, depth in [("a", shown(DEPTH)), ("b", 255 - DEPTH)]:
        right = expected(f"{stem}.jpg", ["warp"], depth=depth)
        assert (np.asarray(Image.open(f"out/{stem}.png")) == right).all()
        piped = Path(f"{stem}.jpg").read_bytes()
        assert (result("-", "--depth=embedded", command=["warp"], input=piped) == right).all()


def test_a_named_photograph_stands_for_its_maps():
    write("a.jpg", apple_jpeg(PICTURE, PORTRAIT, 3))
    name = write_png("edited.png", 255 - PICTURE)
    maps = {"depth": shown(DEPTH, 3), "subject": shown(SUBJECT, 3)}
    assert (result(name, "--depth=a.jpg", "--subject=a.jpg") == expected(name, **maps)).all()
    write("plain.jpg", encoded(DEPTH))
    assert (result(name, "--depth=plain.jpg") == expected(name, depth=shown(DEPTH))).all()


def test_a_file_named_embedded_keeps_its_meaning():
    name = write("a.jpg", gdepth_jpeg(PICTURE // 2, FAR_IS_WHITE, encoded(PICTURE)))
    write("embedded", encoded(DEPTH[::-1], "PNG"))
    assert (result(name, "--depth=embedded") == expected(name, depth=DEPTH[::-1])).all()


WITHOUT_DEPTH = {
    "png": lambda: encoded(PICTURE, "PNG"),
    "jpeg": lambda: encoded(PICTURE),
    "other maps": lambda: apple_jpeg(PICTURE, PORTRAIT[:3]),
    "extension dropped": lambda: gdepth_jpeg(PICTURE, FAR_IS_WHITE, edit_pieces=lambda _: []),
    "heic": lambda: phone.heic((GREY, {phone.HEIF_GAIN_MAP: DEPTH, phone.HEIF_MATTE: SUBJECT})),
}


@pytest.mark.parametrize("kind", WITHOUT_DEPTH)
def test_a_file_without_depth_is_refused(kind):
    message = refusal(write("photo", WITHOUT_DEPTH[kind]()), "--depth=embedded")
    assert all(word in message for word in ["no depth map", "HEIC", "MPF", "GDepth"])


def test_a_photograph_is_not_taken_for_the_map_that_it_lacks():
    write("gain.jpg", apple_jpeg(PICTURE, PORTRAIT[:1]))
    write("depth.jpg", apple_jpeg(PICTURE, [(DEPTH, DISPARITY), (SUBJECT, HAIR)]))
    assert "depth: gain.jpg: The file holds no depth" in refusal("depth.jpg", "--depth=gain.jpg")
    assert "no matte" in refusal("depth.jpg", "--subject=embedded")


def last_entry(change):
    return apple_jpeg(PICTURE, PORTRAIT, edit_entries=lambda old: [*old[:-1], change(*old[-1])])


def pieces(edit):
    return gdepth_jpeg(PICTURE, FAR_IS_WHITE, edit_pieces=edit)


def index_with(old, new):
    return apple_jpeg(PICTURE, PORTRAIT).replace(old, new, 1)


ENTRIES = struct.pack(">HHII", 0xB002, 7, 80, 50)
DAMAGE = {
    "cut short": (apple_jpeg(PICTURE, PORTRAIT)[:-50], "Picture 5 of its MPF index reaches beyond"),
    "huge size": (last_entry(lambda size, at: (2**32 - 1, at)), "reaches beyond"),
    "huge offset": (last_entry(lambda size, at: (size, 2**32 - 9)), "reaches beyond"),
    "wrong offset": (last_entry(lambda size, at: (size, at - 1)), "Picture 5 of its MPF index is"),
    "half a header": (last_entry(lambda size, at: (99, at)), "Picture 5 of its MPF index is"),
    "pixels missing": (last_entry(lambda size, at: (size - 99, at)), "depth map cannot be read"),
    "byte order": (index_with(b"MPF\0MM", b"MPF\0XX"), "MPF index is damaged"),
    "far directory": (index_with(b"MM\0*\0\0\0\x08", b"MM\0*\xff\xff\xff\xff"), "index is damaged"),
    "long index": (
        index_with(ENTRIES, struct.pack(">HHII", 0xB002, 7, 96, 50)),
        "index is damaged",
    ),
    "odd index": (index_with(ENTRIES, struct.pack(">HHII", 0xB002, 7, 79, 50)), "index is damaged"),
    "unclosed XML": (index_with(b"</rdf:RDF>", b"<rdf:RDF> "), "XMP is damaged"),
    "piece missing": (pieces(lambda old: old[::2]), "extended XMP is damaged"),
    "piece twice": (pieces(lambda old: [old[0], *old]), "extended XMP is damaged"),
    "huge total": (pieces(lambda old: [(2**32 - 1, *p[1:]) for p in old]), "extended XMP is"),
    "small total": (pieces(lambda old: [(9, *p[1:]) for p in old]), "extended XMP is damaged"),
    "half a PNG": (
        gdepth_jpeg(PICTURE, FAR_IS_WHITE[:99]),
        "cannot be read: The file is cut short",
    ),
    "no picture": (gdepth_jpeg(PICTURE, b"no picture at all"), "depth map cannot be read"),
    "format": (gdepth_jpeg(PICTURE, FAR_IS_WHITE, Format="Other"), "neither RangeInverse nor"),
    "half an original": (gdepth_jpeg(PICTURE, FAR_IS_WHITE, encoded(PICTURE)[:999]), "GImage:Data"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_refused(kind):
    file, cause = DAMAGE[kind]
    assert cause in refusal(write("a.jpg", file), "--depth=embedded")


def test_a_damaged_photograph_is_not_taken_for_a_map():
    name = write_png("a.png", PICTURE)
    write("header.jpg", gdepth_jpeg(PICTURE, FAR_IS_WHITE)[:700])
    assert "header.jpg: It is truncated or damaged" in refusal(name, "--depth=header.jpg")
    write("a.heic", phone.heic((GREY, {phone.HEIF_DEPTH: DEPTH}))[:-40])
    assert "a.heic: libheif: " in refusal(name, "--depth=a.heic")


@pytest.mark.parametrize("layout", ["extended", "attributes", "mpf"])
def test_results_carry_no_stale_maps(layout):
    small = photo(16, 24, colour=True)
    file = gdepth_jpeg(small, FAR_IS_WHITE, encoded(small), layout=layout)
    write("a.jpg", apple_jpeg(small, PORTRAIT) if layout == "mpf" else file)
    run("warp", "--depth=embedded", "--shift=2,0", "a.jpg", "b.jpg")
    made = Path("b.jpg").read_bytes()
    assert not [word for word in [b"GDepth", b"GImage", b"Extended", b"MPF\0"] if word in made]
    assert "no depth map" in refusal("b.jpg", "--depth=embedded")


@pytest.mark.parametrize(
    ("name", "near", "far"),
    [
        ("dog.heic", (2200, 1900), (2200, 600)),
        ("flowers.jpg", (480, 1130), (700, 200)),
        ("motorcycle.jpg", (400, 250), (560, 60)),
    ],
)
def test_real_portraits_focus_on_their_subject(name, near, far):
    if not (SAMPLES / name).exists():
        pytest.skip(f"{SAMPLES} is not here")

    def detail(place, focus):
        region = f"--region={place[0] - 40},{place[1] - 40},80,80"
        at = f"--focus-at={focus[0]},{focus[1]}"
        pixels = result(SAMPLES / name, "--depth=embedded", "--radius=16", region, at)
        assert b"depthData" not in Path("result.png").read_bytes()
        return np.abs(np.diff(pixels, axis=1)).mean()

    assert detail(near, focus=near) > 1.5 * detail(near, focus=far)


def test_flo_moves_pixels_by_x_and_y():
    flow = np.zeros((128, 192, 2)) + (3, -2)
    name = write_png("a.png", PICTURE)
    moved = result(name, f"--flow={write('a.flo', phone.flo(flow))}", command=["warp"])
    assert (moved[:-2, 3:] == PICTURE[2:, :-3]).all()
    assert (result(name, "--flow=-", command=["warp"], input=phone.flo(flow)) == moved).all()


def test_unknown_flow_is_no_data():
    flow = np.random.default_rng(1).uniform(-3, 3, (64, 96, 2)).astype(np.float32)
    gaps = flow.copy()
    flow[10:20, :, 0], flow[30:40, :, 1] = 1e10, -1.1e9
    gaps[10:20] = gaps[30:40] = np.nan
    name, warp = write_png("a.png", PICTURE), ["warp"]
    right = result(name, f"--flow={write_tiff('flow.tif', gaps)}", command=warp)
    assert (result(name, f"--flow={write('a.flo', phone.flo(flow))}", command=warp) == right).all()


WHOLE_FLO = phone.flo(np.zeros((4, 6, 2)))
DAMAGED_FLO = {
    "short": (WHOLE_FLO[:-1], "6×4 pixels take 204 bytes, and it has 203"),
    "long": (WHOLE_FLO + bytes(8), "and it has 212"),
    "half a header": (WHOLE_FLO[:9], "lacks the header"),
    "big-endian": (b"HEIP" + WHOLE_FLO[4:], "lacks the header"),
    "negative": (b"PIEH" + struct.pack("<ii", -6, -4) + WHOLE_FLO[12:], "-6×-4"),
    "huge": (b"PIEH" + struct.pack("<ii", 2**31 - 1, 2**31 - 1), "claims to be"),
}


@pytest.mark.parametrize("kind", DAMAGED_FLO)
def test_damaged_flo_is_refused(kind):
    file, cause = DAMAGED_FLO[kind]
    message = refusal(
        write_png("a.png", PICTURE), f"--flow={write('a.flo', file)}", command=["warp"]
    )
    assert "flow: a.flo: " in message and cause in message
