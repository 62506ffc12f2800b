"""Usage: make_live_screenshot.py OUTPUT. A live Lens Blur with a depth map, being edited in GIMP 3.

PYTHONPATH holds tests/support, and TALLY_BUILD names the build folder.
"""

import contextlib
import sys
import tempfile
from pathlib import Path

from gimp_runner import Gimp
from guide_photos import COFFEE, coffee_strokes
from PIL import Image, ImageGrab
from screens import Screen, virtual_screen, wait_for

SCRIPT = """(define image (open "photo.png")) (define layer (top image))
  (gimp-item-set-name layer "Coffee")
  (define strokes (add-layer image "strokes.png" "Strokes"))
  (define depth (car (call plug-in-tally-depth layer "strokes=Strokes")))
  (gimp-item-set-name depth "Depth")
  (gimp-image-remove-layer image strokes)
  (call plug-in-tally-lens-blur layer
    "depth=Depth focus-at=290,180 radius=18 sharp-zone=0.06 highlights=3 output=filter")
  (gimp-image-set-selected-layers image (vector layer))
  (gimp-display-new image)
  (pause "shown")
  (gimp-image-clean-all image)"""

WINDOW = (1280, 720)
# In GIMP's first layout at that size: the layer's fx, the filter in its list, and Edit.
CLICKS = [(1127, 561), (1127, 464), (1053, 517)]


def edit_the_filter(screen: Screen) -> None:
    screen.focus("[0-9]+ layer")
    screen.xdotool("windowsize", screen.window, *WINDOW, "sleep", 3, "key", "ctrl+shift+j")
    for x, y in CLICKS:
        screen.xdotool("sleep", 2, "mousemove", x, y, "click", 1)
    screen.focus("^Lens Blur")
    screen.xdotool("windowmove", screen.window, WINDOW[0] - screen.size()[0], 24)
    screen.xdotool("mousemove", WINDOW[0] + 20, 0, "sleep", 5)


def main(output: Path) -> None:
    Image.open(COFFEE).save("photo.png")
    coffee_strokes().save("strokes.png")
    Path("profile").mkdir()
    gimp = Gimp(3, Path("profile").resolve())
    with virtual_screen() as screen, gimp.started(SCRIPT, screen.env, window=True):
        wait_for(Path("shown.reached").exists, "the image")
        edit_the_filter(screen)
        picture = ImageGrab.grab((0, 0, *WINDOW), xdisplay=screen.env["DISPLAY"])
        picture.convert("RGB").save(output, quality=80, optimize=True)
        screen.xdotool("key", "Escape", "sleep", 1)
        Path("shown.passed").touch()


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        main(target)
