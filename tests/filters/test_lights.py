"""Small lights and grain, in `lens-blur` and `splat`."""

import numpy as np
import pytest
from painting import lone_pixel, paint

ROWS, COLUMNS = np.indices((90, 150))
LAMP = np.hypot(ROWS - 44.5, COLUMNS - 24.5) <= 5
SKY = (COLUMNS >= 90) & (ROWS >= 20)

BLOOMS = {
    "lens-blur": {"radius": 8, "highlights": 4},
    "splat": {"radius": 8, "threshold": 0.5, "gain": 8, "blend": "add"},
}


def daylight():
    """A pale sky that clips in blue, with glints and lamps on the ground below it."""
    y, x = np.indices((200, 300))
    rng = np.random.default_rng(4)
    pixels = np.where((y < 70 + 10 * np.sin(x / 9))[..., None], [215, 235, 251], [90, 110, 60])
    pixels[(y % 40 < 2) & (x % 60 < 2) & (y > 110)] = 255
    return np.uint8(np.clip(pixels + rng.normal(0, 1.5, pixels.shape), 0, 255))


@pytest.mark.checks("lens-blur", "light-size")
@pytest.mark.checks("splat", "light-size")
@pytest.mark.parametrize("name", BLOOMS)
def test_only_small_lights_bloom(name):
    """Either filter adds four times a white lamp's light."""
    pixels = np.float32(LAMP | SKY)
    result = paint(name, pixels, light_size=10, **BLOOMS[name])
    assert result[:, :60].sum() == pytest.approx(5 * LAMP.sum(), rel=1e-3)
    assert result[:, 60:].max() == pytest.approx(1, abs=1e-5)
    assert paint(name, pixels, **BLOOMS[name])[:, 60:].max() == pytest.approx(5, rel=1e-4)
    assert paint(name, pixels, light_size=4, **BLOOMS[name]).sum() < 1.02 * pixels.sum()


@pytest.mark.parametrize("name", BLOOMS)
def test_a_light_on_the_edge_shines_no_more_than_one_inside(name):
    pixels = np.float32(LAMP[:45])
    plain = paint(name, pixels, radius=8) if name == "lens-blur" else pixels
    added = paint(name, pixels, light_size=10, **BLOOMS[name]).sum() - plain.sum()
    assert 2 * pixels.sum() < added < 4 * pixels.sum()


@pytest.mark.parametrize("name", BLOOMS)
def test_parts_join_with_small_lights(name):
    pixels = np.float32(np.random.default_rng(1).random(ROWS.shape) < COLUMNS / 400)
    options = {"light_size": 4, **BLOOMS[name]}
    part = paint(name, pixels, region="50,30,40,25", **options)
    assert (part == paint(name, pixels, **options)[30:55, 50:90]).all()


@pytest.mark.checks("lens-blur", "highlight-threshold")
@pytest.mark.parametrize(
    "threshold, light, share",
    [(0.5, 0.75, 0.25), (0.9, 0.89, 0), (0.9, 1, 1), (2, 1.9, 0), (2, 3, 1)],
)
def test_highlights_start_at_their_threshold(threshold, light, share):
    lamp = lone_pixel(21) / 50 * np.float32(light)
    result = paint("lens-blur", lamp, radius=8, highlights=6, highlight_threshold=threshold)
    assert result.sum() == pytest.approx(light * (1 + 6 * share), rel=1e-3)


def test_a_small_light_keeps_its_colour():
    pale_blue = np.float32([0.75, 0.9, 1])
    pixels = lone_pixel(21)[..., None] / 50 * pale_blue
    result = paint("splat", pixels, threshold=0.8, gain=10, light_size=5)
    assert result.sum((0, 1)) == pytest.approx(2 * pale_blue, rel=1e-3)


@pytest.mark.checks("splat", "blend=light")
@pytest.mark.parametrize("bands", [3, 4])
def test_the_light_alone_is_what_would_be_added(bands):
    pixels = np.random.default_rng(2).random((30, 40, bands), np.float32)
    stars = {"shape": "star", "radius": 9, "threshold": 0.7, "gain": 6}

    def light(picture):
        return picture[..., :3] * (picture[..., 3:] if bands == 4 else 1)

    alone = light(paint("splat", pixels, blend="light", **stars))
    added = light(paint("splat", pixels, blend="add", **stars))
    assert alone.min() > 0 and light(pixels) + alone == pytest.approx(added, abs=1e-5)


PRESETS = [
    ("lens-blur", "portrait"),
    ("lens-blur", "night-lights"),
    ("splat", "star-glare"),
    ("splat", "flare"),
    ("splat", "glow"),
]


@pytest.mark.parametrize("name, preset", PRESETS)
def test_presets_leave_a_sky_alone(name, preset):
    before, after = daylight(), paint(name, daylight(), preset=preset)
    assert (after == 255).any(2).mean() < (before == 255).any(2).mean() + 0.01


@pytest.mark.parametrize("name, preset", PRESETS)
def test_presets_keep_a_lamps_light(name, preset):
    limited = paint(name, np.float32(LAMP), preset=preset).sum() - LAMP.sum()
    free = paint(name, np.float32(LAMP), preset=preset, light_size=0).sum() - LAMP.sum()
    assert limited == pytest.approx(free, rel=1e-3) and limited > 0.9 * LAMP.sum()


def noisy(level, sigma, shape):
    noise = np.random.default_rng(6).normal(0, sigma, shape)
    return np.uint8(np.rint(np.clip(level + noise, 0, 255)))


@pytest.mark.checks("lens-blur", "grain")
@pytest.mark.parametrize("level, sigma", [(40, 3), (128, 2), (128, 10), (210, 5)])
@pytest.mark.parametrize("colours", ["grey", "independent", "alike"])
def test_grain_matches_the_pictures_noise(level, sigma, colours):
    pixels = noisy(level, sigma, (160, 160, 3) if colours == "independent" else (160, 160))
    if colours == "alike":
        pixels = np.dstack([pixels] * 3)
    result = paint("lens-blur", pixels, radius=8, grain=1)
    assert result.std((0, 1)) == pytest.approx(pixels.std((0, 1)), rel=0.15)
    assert result.mean() == pytest.approx(level, abs=1)
    if colours == "alike":
        assert np.ptp(result, axis=2).max() <= 1


@pytest.mark.parametrize("amount", [0.5, 1, 2])
def test_grain_is_not_misled_by_detail(amount):
    pixels = noisy(120, 4, (160, 240))
    pixels[:, 80:] = noisy(120, 30, (160, 160))
    result = paint("lens-blur", pixels, radius=10, grain=amount)
    assert result[:, :60].std() == pytest.approx(4 * amount, rel=0.15)


def test_what_stays_sharp_gets_no_grain():
    pixels, subject = noisy(120, 6, ROWS.shape), np.clip((60 - COLUMNS) / 30, 0, 1)
    result = paint("lens-blur", pixels, subject=subject, focus_shape="band", radius=9, grain=1)
    assert (result == pixels)[(subject == 1) | (abs(ROWS - 44.5) < 9)].all()
    assert result[:20, 35:55].std() == pytest.approx(6, rel=0.15)


@pytest.mark.checks("lens-blur", "seed")
def test_grain_depends_on_the_place_and_the_seed():
    pixels, lens = noisy(120, 6, ROWS.shape), {"radius": 9, "grain": 1}
    first, second = (paint("lens-blur", pixels, seed=seed, **lens) for seed in (1, 2))
    part = paint("lens-blur", pixels, seed=1, region="50,30,40,25", **lens)
    assert (part == first[30:55, 50:90]).all()
    for other in (second, np.roll(second, 1, 0), np.roll(first, 1, 0), np.roll(first, 1, 1)):
        assert abs(np.corrcoef(first.ravel(), other.ravel())[0, 1]) < 0.05


def test_a_picture_too_small_to_measure_gets_no_grain():
    pixels = noisy(120, 6, (9, 9))
    assert (paint("lens-blur", pixels, grain=1) == paint("lens-blur", pixels)).all()
