"""The live filters through GIMP 3's own menus and dialogs, under Xvfb."""

import os
from pathlib import Path

import numpy as np
import pytest
from gegl_graphs import stored_in_scheme
from painting import paint
from PIL import Image, ImageGrab
from programs import PHOTOS, write_png
from screens import wait_for

PIXELS = np.asarray(Image.open(PHOTOS / "coffee.png"))[60:327, 100:500].copy()
DEPTH = np.tile(np.uint8(np.linspace(0, 255, 400)), (267, 1))
# Places in GIMP's window as it first opens, and rows of a dialog that lies to the right of it.
CANVAS, EFFECTS_BUTTON, FIRST_EFFECT, EDIT_BUTTON = (213, 172), (716, 512), (720, 414), (642, 468)
DIALOG_LEFT, FIRST_ROW, ROW_HEIGHT = 880, 88, 28
EMPTY_DESKTOP, WHEEL_DOWN = (10, 760), 5
UNCOVERED = np.s_[2:265, 2:360]  # by the layer's outline and the list of effects
SCRIPT = f"""(define image (open "photo.png"))
  (gimp-file-save RUN-NONINTERACTIVE image (in-folder "photo.xcf"))
  (set! image (open "photo.xcf"))
  (gimp-display-new image)
  (pause "edited")
  (gimp-file-save RUN-NONINTERACTIVE (open "photo.xcf") (in-folder "reopened.png"))
  (gimp-drawable-filter-delete (vector-ref (car (gimp-drawable-get-filters (top image))) 0))
  (gimp-drawable-append-new-filter (top image) "tally:lens-blur" "tally:lens-blur" LAYER-MODE-REPLACE 1.0
                                   #:radius 9.0 #:depth {stored_in_scheme(DEPTH)} #:map-width 400 #:map-height 267)
  (gimp-displays-flush)
  (pause "refocused")
  (gimp-image-clean-all image)"""


class User:
    def __init__(self, screen):
        self.screen = screen

    def grab(self):
        return ImageGrab.grab(xdisplay=self.screen.env["DISPLAY"]).convert("RGB")

    def canvas(self):
        return np.asarray(self.grab())[CANVAS[1] :, CANVAS[0] :][UNCOVERED]

    def wait(self, condition, what):
        try:
            wait_for(condition, what)
        finally:
            if folder := os.environ.get("TALLY_SCREENSHOTS"):
                self.grab().save(Path(folder) / f"live-{what}.png")

    def sees(self, expected, what):
        self.wait(lambda: np.array_equal(self.canvas(), expected[UNCOVERED]), what)

    def changes(self, action, what):
        """Waits until the screen has answered, and is still again."""
        shots = [self.grab()]
        action()

        def has_settled():
            shots.append(self.grab())
            return shots[0] != shots[-1] and shots[-3:] == [shots[-1]] * 3

        self.wait(has_settled, what)

    def press(self, *keys):
        self.screen.focus("[0-9]+ layer")
        self.screen.xdotool("key", *keys)

    def take_dialog(self, name):
        self.move_away()
        self.screen.focus(f"tally:{name}")
        self.dialog = self.screen.window
        self.changes(lambda: self.screen.xdotool("windowmove", self.dialog, DIALOG_LEFT, 0), name)

    def choose_from_menu(self, mnemonic, name):
        self.changes(lambda: self.press("alt+r"), "filters menu")
        self.changes(lambda: self.screen.xdotool("key", "End", "Right"), "menu")
        self.screen.xdotool("key", mnemonic)
        self.take_dialog(name)

    def edit_again(self):
        self.screen.focus("[0-9]+ layer")
        self.changes(lambda: self.screen.click(*EFFECTS_BUTTON), "effects")
        self.screen.click(*FIRST_EFFECT)
        self.screen.click(*EDIT_BUTTON)
        self.take_dialog("lens-blur")

    def move_away(self):
        """A tooltip would take the next click."""
        self.screen.xdotool("mousemove", *EMPTY_DESKTOP)

    def click_row(self, row, x, button=1):
        place = DIALOG_LEFT + x, FIRST_ROW + round(row * ROW_HEIGHT)
        self.screen.xdotool("mousemove", *place, "sleep", 0.1, "click", button)
        self.move_away()

    def type_in_row(self, row, text):
        self.screen.xdotool("windowfocus", "--sync", self.dialog)
        self.click_row(row, 305)
        self.screen.xdotool("key", "ctrl+a", "type", text)
        self.screen.xdotool("key", "Tab")

    def close_dialog(self, key):
        self.screen.xdotool("windowfocus", "--sync", self.dialog)
        self.screen.xdotool("key", key)
        wait_for(lambda: not self.screen.windows("tally:"), "the dialog to close")


def try_the_other_dialogs(user):
    user.choose_from_menu("a", "splat")
    user.sees(paint("splat", PIXELS, preset="star-glare"), "star glare")
    user.click_row(0, 200, button=WHEEL_DOWN)
    user.sees(paint("splat", PIXELS, preset="glow"), "glow")
    user.close_dialog("Escape")
    user.choose_from_menu("x", "texture")
    user.wait(lambda: np.ptp(user.canvas(), axis=2).max() == 0 < user.canvas().std(), "texture")
    user.close_dialog("Escape")
    user.sees(PIXELS, "cancelled")


def blur_edit_undo_and_save(user):
    user.choose_from_menu("v", "lens-blur")
    user.sees(paint("lens-blur", PIXELS), "lens blur")
    before = user.canvas()
    user.screen.drag((DIALOG_LEFT + 90, FIRST_ROW + 22), (DIALOG_LEFT + 130, FIRST_ROW + 22))
    user.move_away()
    user.wait(lambda: user.canvas().std() < before.std() - 1, "slider")
    user.type_in_row(1, "8")
    user.sees(first := paint("lens-blur", PIXELS, radius=8), "typed")
    user.close_dialog("alt+o")
    user.edit_again()
    user.type_in_row(1, "3")
    user.sees(paint("lens-blur", PIXELS, radius=3), "edited")
    user.close_dialog("alt+o")
    user.changes(lambda: user.screen.click(*EFFECTS_BUTTON), "effects closed")
    user.press("ctrl+z")
    user.sees(first, "undone")
    user.press("ctrl+s")
    wait_for(lambda: b"tally:lens-blur" in Path("photo.xcf").read_bytes(), "the file")
    return first


def reset_and_refocus(user):
    user.sees(paint("lens-blur", PIXELS, radius=9, depth=DEPTH), "stored map")
    user.edit_again()
    user.screen.xdotool("key", "alt+r")
    user.sees(paint("lens-blur", PIXELS, depth=DEPTH), "reset")
    user.changes(lambda: user.click_row(2, 18), "focus on a point")
    user.changes(lambda: user.click_row(3.3, 324), "picker")
    user.screen.click(CANVAS[0] + 150, CANVAS[1] + 100)
    user.close_dialog("alt+o")
    user.move_away()
    user.sees(paint("lens-blur", PIXELS, depth=DEPTH, focus_at="150,100"), "refocused")


def test_menu_slider_ok_edit_undo_save_reopen_and_refocus(gimp, screen):
    if gimp.version != 3:
        pytest.skip("live filters need GIMP 3")
    write_png("photo.png", PIXELS)
    user = User(screen)
    with gimp.started(SCRIPT, screen.env, window=True):
        screen.focus("[0-9]+ layer")
        user.sees(PIXELS, "photograph")
        try_the_other_dialogs(user)
        saved = blur_edit_undo_and_save(user)
        Path("edited.passed").touch()
        reset_and_refocus(user)
        Path("refocused.passed").touch()
    assert np.array_equal(np.asarray(Image.open("reopened.png").convert("RGB")), saved)
    assert "in object of type" not in Path("gimp.log").read_text()  # a condition that GIMP rejects
