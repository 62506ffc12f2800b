"""What all dialogs share: zoom, the mouse wheel, lists, Help, and when CUDA starts."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from programs import EMULATED, NO_GPU, TOP, photo, write_png
from screens import Preview, wait_for

OPEN = '(define image (open "photo.png")) (define layer (top image))'


def ask(name, options):
    return f'(call-in RUN-INTERACTIVE plug-in-tally-{name} layer "{options}")'


@pytest.mark.thorough
def test_fit_is_smooth_keeps_small_lights_and_the_wheel_zooms(gimp, screen):
    size = (2400, 1600)
    noisy = np.zeros((1600, 2400, 3), np.uint8)
    noisy[..., 2] = np.random.default_rng(1).choice([80, 200], (1600, 2400))
    noisy[600:640, 800:840, 1] = 100
    noisy[1200:1230:5, 1602:2000] = 255  # too thin to stay bright in a mean
    write_png("photo.png", noisy)
    options = "shape=disc radius=20 threshold=0.9 gain=20 blend=add"
    script = f"{OPEN} (failure (lambda () {ask('splat', options)}))"

    def square():
        """Its middle and its side, on the screen."""
        pixels = screen.pixels()
        rows, columns = np.nonzero((pixels[..., 0] == 0) & (abs(pixels[..., 1] - 100) < 30))
        return (columns.mean(), rows.mean(), np.ptp(columns) + 1) if rows.size else (0, 0, 0)

    def await_square(x, y, zoom):
        expected = pytest.approx((x, y, 40 * zoom), abs=2 + 3 * zoom)
        wait_for(lambda: square() == expected, f"the square at a zoom of {zoom}")
        return square()[:2]

    with gimp.started(script, screen.env, window=True):
        preview = Preview(screen, "^Stars and Glow$", size)
        fit = preview.size[0] / size[0]
        shown = preview.wait_until(
            lambda now: (now[:, int(1800 * fit), 0] > 100).sum() > 30 * fit, "the line's glow"
        )
        assert shown[10:100, 10:100, 2].std() < noisy[..., 2].std() / 2.5
        x, y = await_square(*preview.on_screen(820, 620), fit)
        for notches, zoom in [(1, 0.5), (1, 1), (1, 2), (-2, 0.5)]:
            screen.scroll(x, y, notches)
            x, y = await_square(x, y, zoom)
        screen.drag((x, y), (x + 60, y + 30))
        await_square(x + 60, y + 30, 0.5)
        screen.scroll(x, y, -3)
        await_square(*preview.on_screen(820, 620), fit)
        screen.xdotool("key", "Escape")


@pytest.mark.thorough
def test_the_wheel_scrolls_the_form_and_lists_hold_what_is_valid(gimp, screen):
    write_png("photo.png", photo(60, 80, colour=True))
    given = {"channel": "green,luma", "levels": "16", "step": "2", "combine": "range"}
    words = " ".join(f"{name}={value}" for name, value in given.items())
    script = f"{OPEN} {ask('texture', words)} {ask('lens-blur', '')}"
    with gimp.started(script, screen.env, window=True):
        screen.focus("^Texture Maps$")
        screen.settled_preview(lambda now: now.std() > 20, "the preview")
        width = screen.size()[0]
        form = np.s_[80:500, width - 500 : width - 60]
        before = screen.pixels()[form]
        for x in [width - 110, width - 250]:  # over the numbers, and over the sliders
            for y in range(30, 170, 12):
                screen.scroll(x, y, 1)
        for x in [width - 110, width - 250]:
            for y in range(440, 620, 12):
                screen.scroll(x, y, -1)
        wait_for(lambda: (screen.pixels()[form] != before).mean() > 0.05, "the form to scroll")
        assert screen.options_as_preset("scrolled") == given
        screen.xdotool("key", "alt+a", "key", "Home", "key", "Down")
        assert screen.options_as_preset("chosen")["channel"] == "red"
        screen.xdotool("key", "alt+o")

        screen.focus("^Lens Blur$")
        screen.xdotool("key", "alt+g", "key", "Tab", "key", "Down")  # from Highlights to Blades
        assert screen.options_as_preset("fewest") == {"blades": "3"}
        screen.xdotool("key", "alt+o")


@pytest.mark.thorough
def test_a_kernel_takes_the_place_of_the_star(gimp, screen):
    write_png("photo.png", photo(60, 80))
    script = (
        f"""{OPEN} (save (car {ask("splat", "shape=star border=drop output=layer")}) "out.png")"""
    )
    with gimp.started(script, screen.env, window=True):
        screen.focus("^Stars and Glow$")
        screen.type_into("w", "1")
        screen.xdotool("key", "alt+o")
    assert (np.asarray(Image.open("out.png"))[..., 0] == photo(60, 80)).all()


def has_loaded_cuda(screen):
    process = screen.xdotool("getwindowpid", screen.window).strip()
    return "libcuda" in Path("/proc", process, "maps").read_text()


@pytest.mark.thorough
def test_cuda_starts_only_if_it_may_be_used(gimp, screen):
    write_png("photo.png", photo(60, 80))
    script = f"{OPEN} {ask('lens-blur', 'radius=1 device=cpu')} {ask('texture', '')}"
    with gimp.started(script, {**screen.env, **EMULATED}, window=True):
        screen.focus("^Lens Blur$")
        screen.settled_preview(lambda now: now.std() > 10, "the preview")
        assert not has_loaded_cuda(screen)
        screen.xdotool("key", "Return")  # OK, though a zoom button has the focus
        screen.focus("^Texture Maps$")
        wait_for(lambda: has_loaded_cuda(screen), "the emulated GPU")
        screen.xdotool("key", "alt+o")


def status_length(screen):
    """Of the last line under the preview, in pixels."""
    column = screen.pixels()[:-45, 8:640]
    inked = np.abs(column - column[-1, 0]).max(axis=2) > 40
    baseline = np.nonzero(inked.any(axis=1))[0].max()
    return np.nonzero(inked[baseline - 8 : baseline].any(axis=0))[0].max()


def test_no_gpu_is_no_error_and_help_leads_to_the_guide(gimp, screen):
    write_png("photo.png", photo(60, 80))
    Path("data/applications").mkdir(parents=True)
    Path("data/applications/reader.desktop").write_text(
        f"[Desktop Entry]\nType=Application\nName=Reader\nExec=cp %f {Path.cwd()}/read.md\n"
    )
    Path("config").mkdir()
    Path("config/mimeapps.list").write_text(
        "[Default Applications]\ntext/markdown=reader.desktop\ntext/plain=reader.desktop\n"
    )
    env = {**screen.env, **NO_GPU, "XDG_DATA_HOME": str(Path("data").resolve())}
    with gimp.started(f"{OPEN} {ask('lens-blur', '')}", env, window=True):
        screen.focus("^Lens Blur$")
        screen.settled_preview(lambda now: 0 < np.abs(np.diff(now, axis=1)).max() < 8, "the blur")
        assert 50 < status_length(screen) < 200  # as long as "CPU, 12 ms."
        for key in ["F1", "alt+h"]:
            screen.xdotool("key", key)
            screen.focus("^Help for Lens Blur$")
            screen.xdotool("key", "alt+g", "sleep", 0.3)
            screen.keep(f"help-gimp{gimp.version}")
            screen.xdotool("key", "Escape")
            wait_for(lambda: not screen.windows("^Help"), "Help to close")
            screen.focus("^Lens Blur$")
        wait_for(Path("read.md").exists, "the guide")
        screen.xdotool("key", "alt+o")
    assert Path("read.md").read_text() == (TOP / "docs/guide/lens-blur.md").read_text()
