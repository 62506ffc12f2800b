"""The dialogs, driven through a real GIMP under Xvfb. TALLY_SCREENSHOTS names a folder for pictures of them."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab
from programs import EMULATED, PHOTOS, write_png

SCREEN = (1366, 768)


def wait_for(condition, what):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return result


class Screen:
    def __init__(self, display):
        self.env = {"DISPLAY": display}

    def xdotool(self, *arguments):
        call = ["xdotool", *map(str, arguments)]
        return subprocess.run(
            call, env={**os.environ, **self.env}, capture_output=True, text=True
        ).stdout

    def windows(self, title):
        return self.xdotool("search", "--onlyvisible", "--name", title).split()

    def focus(self, title):
        self.window = wait_for(lambda: self.windows(title), title)[0]
        self.xdotool(
            "windowmove",
            self.window,
            0,
            0,
            "windowraise",
            self.window,
            "windowfocus",
            "--sync",
            self.window,
        )

    def size(self):
        shape = dict(
            line.split("=")
            for line in self.xdotool("getwindowgeometry", "--shell", self.window).split()
        )
        return int(shape["WIDTH"]), int(shape["HEIGHT"])

    def grab(self):
        return ImageGrab.grab((0, 0, *self.size()), xdisplay=self.env["DISPLAY"])

    def preview(self):
        return np.asarray(self.grab().convert("RGB"), float)[150:400, 150:500]

    def settled_preview(self, accept, what):
        def settled():
            before = self.preview()
            time.sleep(0.3)
            return [before] if accept(before) and (before == self.preview()).all() else None

        return wait_for(settled, what)[0]

    def keep(self, name):
        if folder := os.environ.get("TALLY_SCREENSHOTS"):
            self.grab().save(Path(folder) / f"{name}.png")

    def type_into(self, name, text):
        """Each field's label has a mnemonic."""
        self.xdotool("key", f"alt+{name}", "key", "ctrl+a", "type", text)
        self.xdotool("key", "Tab")


@pytest.fixture
def screen(gimp):
    if not shutil.which("Xvfb") or not shutil.which("xdotool"):
        pytest.skip("Xvfb or xdotool is not installed")
    reader, writer = os.pipe()
    call = [
        "Xvfb",
        "-displayfd",
        str(writer),
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "{}x{}x24".format(*SCREEN),
    ]
    with subprocess.Popen(call, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        os.close(writer)
        with os.fdopen(reader) as number:
            yield Screen(":" + number.readline().strip())
        server.terminate()


def reach(step):
    wait_for(Path(f"{step}.reached").exists, step)


def go_on(step):
    Path(f"{step}.passed").touch()


def is_grey_map(preview):
    return preview.std() > 20 and np.ptp(preview, axis=2).max() == 0


def is_heat_map(preview):
    return preview.std() > 20 and np.ptp(preview, axis=2).max() > 100


@pytest.mark.parametrize(
    "name, title, shown",
    [
        ("texture", "Texture Maps", is_grey_map),
        ("cooccurrence", "Co-occurrence Matrix", is_heat_map),
    ],
)
def test_preview_cancel_ok_undo_and_repeat(gimp, screen, name, title, shown):
    shutil.copy(PHOTOS / "coffee.png", "photo.png")
    script = f"""(define image (open "photo.png")) (define layer (top image))
      (gimp-display-new image)
      (define (ask mode) (call-in mode plug-in-tally-{name} layer ""))
      (failure (lambda () (ask RUN-INTERACTIVE)))
      (note "cancelled" (length (layers image)))
      (pause "cancelled")
      (note "report" (cadr (ask RUN-INTERACTIVE)))
      (note "accepted" (length (layers image)))
      (pause "accepted")
      (note "undone" (length (layers image)))
      (note "repeated" (cadr (ask RUN-WITH-LAST-VALS)))
      (note "default" (cadr (ask RUN-NONINTERACTIVE)))
      (gimp-image-clean-all image)"""
    with gimp.started(script, screen.env, window=True) as notes:
        screen.focus(f"^{title}$")
        before = screen.settled_preview(shown, "the preview")
        screen.keep(f"{name}-gimp{gimp.version}")
        assert screen.size()[0] <= SCREEN[0] and screen.size()[1] <= SCREEN[1] - 60
        screen.xdotool("key", "Escape")
        reach("cancelled")
        go_on("cancelled")

        screen.focus(f"^{title}$")
        screen.settled_preview(shown, "the second preview")
        screen.type_into("g", "6")
        screen.settled_preview(
            lambda now: shown(now) and np.abs(now - before).mean() > 2, "a new preview"
        )
        screen.xdotool("key", "alt+o")
        reach("accepted")
        screen.focus("[0-9]+ layers")
        screen.xdotool("key", "ctrl+z")
        wait_for(lambda: screen.windows(" 1 layer"), "the undo")
        go_on("accepted")
    assert (notes["cancelled"], notes["accepted"], notes["undone"]) == ("1", "2", "1")
    assert notes["report"] == notes["repeated"] != notes["default"]


def test_linear_images_are_not_dark_and_the_emulated_gpu_previews(gimp, screen):
    write_png("grey.png", np.asarray(Image.new("RGB", (90, 70), (128, 100, 60))))
    script = """(define image (open "grey.png"))
      (gimp-image-convert-precision image PRECISION-FLOAT-LINEAR)
      (call-in RUN-INTERACTIVE plug-in-tally-texture (top image) "")
      (note "count" (length (layers image)))"""
    with gimp.started(script, {**screen.env, **EMULATED}, window=True) as notes:
        screen.focus("^Texture Maps$")
        screen.xdotool("key", "alt+m", "sleep", 0.5)
        screen.type_into("z", "cuda")
        screen.xdotool("key", "alt+v")
        preview = screen.settled_preview(
            lambda now: np.ptp(now[0, 0]) > 0 and np.ptp(now[0, -1]) == 0, "both halves"
        )
        screen.keep(f"split-gimp{gimp.version}")
        assert np.abs(preview[0, 0] - [128, 100, 60]).max() <= 1
        screen.xdotool("key", "alt+o")
    assert notes["count"] == "2"


@pytest.mark.parametrize(
    "name, title, key, value",
    [("lines", "Find Lines", "i", "2"), ("straighten", "Straighten", "t", "7")],
)
def test_line_dialogs(gimp, screen, name, title, key, value):
    shutil.copy(PHOTOS / "brick.png", "photo.png")
    script = f"""(define image (open "photo.png"))
      (note "report" (cadr (call-in RUN-INTERACTIVE plug-in-tally-{name} (top image) "")))"""
    with gimp.started(script, screen.env, window=True) as notes:
        screen.focus(f"^{title}$")
        before = screen.settled_preview(lambda now: np.ptp(now, axis=2).max() > 100, "the drawing")
        screen.keep(f"{name}-gimp{gimp.version}")
        screen.type_into(key, value)
        screen.settled_preview(lambda now: np.abs(now - before).mean() > 2, "a new preview")
        screen.xdotool("key", "alt+o")
    report = json.loads(notes["report"])
    assert (len(report["lines"]) if name == "lines" else report["angle"]) == int(value)


@pytest.mark.parametrize("name, title", [("splat", "Splat"), ("lens-blur", "Lens Blur")])
def test_painting_dialogs(gimp, screen, name, title):
    shutil.copy(PHOTOS / "coffee.png", "photo.png")
    script = f"""(define image (open "photo.png"))
      (note "name" (name (car (call-in RUN-INTERACTIVE plug-in-tally-{name} (top image) ""))))"""
    with gimp.started(script, screen.env, window=True) as notes:
        screen.focus(f"^{title}$")
        screen.type_into("a", "0")
        sharp = screen.settled_preview(
            lambda now: np.abs(np.diff(now, axis=1)).max() > 60, "the picture"
        )
        screen.type_into("a", "14")
        screen.settled_preview(lambda now: np.abs(now - sharp).mean() > 5, "the blur")
        screen.keep(f"{name}-gimp{gimp.version}")
        screen.xdotool("key", "alt+o")
    assert notes["name"] == title
