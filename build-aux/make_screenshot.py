"""Usage: make_screenshot.py OUTPUT. Lens Blur's dialog in GIMP 3, run as the tests run it.

PYTHONPATH holds tests/support, and TALLY_BUILD names the build folder.
"""

import contextlib
import sys
import tempfile
from pathlib import Path

from gimp_runner import Gimp
from guide_photos import COFFEE
from PIL import Image
from screens import virtual_screen

SCRIPT = """(call-in RUN-INTERACTIVE plug-in-tally-lens-blur (top (open "photo.png"))
  "radius=10 focus-shape=ellipse focus-position=0.48,0.38 focus-size=0.27
   focus-aspect=1.25 focus-angle=15 focus-falloff=0.2")"""


def main(output: Path) -> None:
    Image.open(COFFEE).save("photo.png")
    Path("profile").mkdir()
    gimp = Gimp(3, Path("profile").resolve())
    with virtual_screen() as screen, gimp.started(SCRIPT, screen.env, window=True):
        screen.focus("^Lens Blur$")
        screen.xdotool("mousemove", 1300, 750, "sleep", 3)
        screen.settled_preview(lambda preview: preview.std() > 20, "the preview")
        screen.grab().convert("RGB").save(output, quality=75, optimize=True)
        screen.xdotool("key", "alt+o")


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        main(target)
