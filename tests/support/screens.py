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
