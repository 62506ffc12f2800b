"""An X server without a monitor, and a user's hands and eyes at it."""

import contextlib
import os
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import ImageGrab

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
        self.xdotool("mousemove", *SCREEN)  # where it brings up no tooltip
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

    def fits(self):
        """With room for a title bar and a panel."""
        return self.size()[0] <= SCREEN[0] and self.size()[1] <= SCREEN[1] - 60

    def grab(self):
        return ImageGrab.grab((0, 0, *self.size()), xdisplay=self.env["DISPLAY"])

    def preview(self):
        return np.asarray(self.grab().convert("RGB"), float)[150:400, 150:500]

    def settled_preview(self, accept, what):
        def settled():
            before = self.preview()
            time.sleep(0.3)
            return [before] if accept(before) and (before == self.preview()).all() else None

        try:
            return wait_for(settled, what)[0]
        except AssertionError:
            self.keep(f"gave up on {what}")
            raise

    def keep(self, name):
        if folder := os.environ.get("TALLY_SCREENSHOTS"):
            self.grab().save(Path(folder) / f"{name}.png")

    def click(self, x, y):
        self.xdotool("mousemove", x, y, "click", 1)

    def drag(self, start, end):
        self.xdotool("mousemove", *map(round, start), "mousedown", 1, "sleep", 0.1)
        self.xdotool("mousemove", *map(round, end), "sleep", 0.1, "mouseup", 1)

    def pixels(self):
        return np.asarray(self.grab().convert("RGB"), int)

    def type_into(self, name, text):
        """Each field's label has a mnemonic."""
        self.xdotool("key", f"alt+{name}", "key", "ctrl+a", "type", text)
        self.xdotool("key", "Tab")

    def scroll(self, x, y, notches):
        """Upwards if they are positive."""
        button = 4 if notches > 0 else 5
        self.xdotool("mousemove", round(x), round(y), "click", "--repeat", abs(notches), button)

    def options_as_preset(self, name):
        """Saves the dialog's options as a preset, which is where a user can read them all."""
        title = self.xdotool("getwindowname", self.window).strip()
        self.xdotool("key", "alt+plus")
        self.focus("^Name the Preset$")
        self.xdotool("type", name)
        self.xdotool("key", "Return")
        file = Path("config/gimp-tally/presets.ini")
        wait_for(lambda: file.exists() and f" {name}]" in file.read_text(), "the preset")
        self.focus(f"^{title}$")
        line = file.read_text().partition(f" {name}]\noptions=")[2].partition("\n")[0]
        return dict(word.split("=") for word in line.split())


class Preview:
    """Finds a picture of this size in a dialog. It is all in pure blues, which no widget has."""

    def __init__(self, screen, title, whole):
        self.screen = screen
        self.whole = whole
        screen.focus(title)
        self.locate(lambda width: width > 480)

    def locate(self, accept):
        def found():
            pixels = self.screen.pixels()
            rows, columns = np.nonzero((pixels[..., :2] == 0).all(axis=2) & (pixels[..., 2] > 50))
            if not rows.size or not accept(np.ptp(columns) + 1):
                return False
            self.corner = np.array([columns.min(), rows.min()])
            self.size = np.array([np.ptp(columns), np.ptp(rows)]) + 1
            return True

        wait_for(found, "the picture")

    def show_actual_size(self):
        self.screen.xdotool("key", "alt+1")
        self.locate(lambda width: width == self.whole[0])

    def pixels(self):
        (left, top), (width, height) = self.corner, self.size
        return self.screen.pixels()[top : top + height, left : left + width]

    def on_screen(self, x, y):
        return self.corner + np.array([x, y]) * self.size / self.whole

    def drag(self, start, end):
        self.screen.drag(self.on_screen(*start), self.on_screen(*end))

    def wait_until(self, accept, what):
        def accepted():
            pixels = self.pixels()
            return [pixels] if accept(pixels) else None

        return wait_for(accepted, what)[0]


@contextlib.contextmanager
def virtual_screen():
    reader, writer = os.pipe()
    call = [
        "Xvfb",
        "-noreset",  # or it restarts after each xdotool call, and drops a GIMP that is connecting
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
        try:
            with os.fdopen(reader) as number:
                yield Screen(":" + number.readline().strip())
        finally:
            server.terminate()
