"""Straighten's dialog, driven through a real GIMP under Xvfb."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from screens import Preview, wait_for

SIZE = np.array([600, 400])
SHEET = np.array([[150, 80], [470, 110], [500, 330], [110, 300]])
DESK, PAPER, FILL = (0, 0, 90), (0, 0, 250), (255, 0, 255)

SCRIPT = """(define image (open "plain.png")) (define layer (top image)) (gimp-image-clean-all image)
  (define (ask mode layer options) (cadr (call-in mode plug-in-tally-straighten layer options)))
  (define (fresh name) (top (open name)))
  (note "levelled" (ask RUN-INTERACTIVE (fresh "plain.png") "background=#ff00ff"))
  (note "level-again" (ask RUN-WITH-LAST-VALS (fresh "plain.png") ""))
  (note "split" (ask RUN-INTERACTIVE (fresh "plain.png") ""))
  (note "dragged" (ask RUN-INTERACTIVE layer ""))
  (note "width" (width layer))
  (define shown (car (gimp-display-new image)))
  (pause "dragged")
  (let wait ((tries 900)) (if (and (> tries 0) (not (= 600 (width layer))))
    (begin (usleep 100000) (wait (- tries 1)))))
  (note "undone" (list (width layer) (offsets layer) (car (gimp-image-is-dirty image))))
  (gimp-display-delete shown)
  (note "sheet-again" (ask RUN-WITH-LAST-VALS (fresh "sheet.png") ""))
  (note "automatic" (ask RUN-INTERACTIVE (fresh "sheet.png") ""))"""


def share_of(colour, pixels):
    return (np.abs(pixels - colour).max(axis=2) < 8).mean()


def has_ring_at(preview, point):
    x, y = np.round(preview.on_screen(*point)).astype(int)
    around = preview.screen.pixels()[y - 12 : y + 13, x - 12 : x + 13]
    return (around[..., 0] > 100).sum() > 80


def level_by_lines(screen):
    preview = Preview(screen, "^Straighten$", SIZE)
    preview.wait_until(lambda now: (now[..., 1] > 50).any(), "the grid")
    preview.drag((100, 200), (500, 200 - 400 * np.tan(np.radians(10))))
    corners = preview.wait_until(lambda now: share_of(FILL, now) > 0.03, "the filled corners")
    assert share_of(FILL, corners[:20, :20]) == 1
    screen.keep("straighten-line")
    # Nearly upright in the picture as it is now turned, so it adds to that turn.
    preview.drag((300, 50), (300 + 300 * np.tan(np.radians(5)), 350))
    more = share_of(FILL, corners) * 1.2
    preview.wait_until(lambda now: share_of(FILL, now) > more, "the further turn")
    screen.xdotool("key", "alt+o")


def level_by_the_original_in_split_view(screen):
    preview = Preview(screen, "^Straighten$", SIZE)
    preview.wait_until(lambda now: (now[..., 1] > 50).any(), "the grid")
    preview.drag((100, 200), (500, 200 - 400 * np.tan(np.radians(10))))
    preview.wait_until(lambda now: share_of(FILL, now[:20, :20]) == 1, "the filled corners")
    screen.xdotool("key", "alt+v")
    preview.wait_until(lambda now: share_of(FILL, now[:, :100]) == 0, "the original's half")
    screen.xdotool("keydown", "shift")
    preview.drag((20, 200), (280, 200 - 260 * np.tan(np.radians(6))))
    screen.xdotool("keyup", "shift", "key", "alt+o")


def drag_waiting_handles(screen):
    preview = Preview(screen, "^Straighten$", SIZE)
    screen.xdotool("key", "alt+e", "key", "End")  # Perspective
    waiting = SIZE * [[0.1, 0.1], [0.9, 0.1], [0.9, 0.9], [0.1, 0.9]]
    wait_for(lambda: has_ring_at(preview, waiting[0]), "the handles")
    for start, end in zip(waiting, SHEET, strict=True):
        preview.drag(start, end)
    screen.keep("straighten-handles")
    wait_for(lambda: has_ring_at(preview, SHEET[3]), "the last corner")
    preview.drag(SHEET[0], (590, 390))  # which would cross the sides
    screen.xdotool("key", "alt+o")


def go_back_to_found_corners(screen):
    preview = Preview(screen, "^Straighten$", SIZE)
    wait_for(lambda: all(has_ring_at(preview, corner) for corner in SHEET), "the found corners")
    preview.drag(SHEET[1], (560, 40))
    wait_for(lambda: has_ring_at(preview, (560, 40)), "the dragged corner")
    screen.keep("straighten-corners")
    screen.xdotool("key", "alt+u")
    screen.settled_preview(lambda now: share_of(DESK, now) == 0, "the sheet alone")
    assert share_of(DESK, screen.pixels()) > 0.01
    screen.xdotool("key", "alt+b")
    wait_for(lambda: share_of(DESK, screen.pixels()) < 0.001, "the found sheet")
    screen.xdotool("key", "alt+o")


@pytest.mark.thorough
def test_lines_and_corners_are_dragged_undone_and_forgotten(gimp, screen):
    picture = Image.new("RGB", tuple(SIZE), DESK)
    picture.save("plain.png")
    ImageDraw.Draw(picture).polygon(SHEET.ravel().tolist(), PAPER)
    picture.save("sheet.png")

    def close(act):
        act(screen)
        window = screen.window
        wait_for(lambda: window not in screen.windows("^Straighten$"), "the dialog to close")

    with gimp.started(SCRIPT, screen.env, window=True) as notes:
        close(level_by_lines)
        close(level_by_the_original_in_split_view)
        close(drag_waiting_handles)
        wait_for(Path("dragged.reached").exists, "the sheet")
        screen.focus("[0-9]+ layer")
        screen.xdotool("key", "ctrl+z")
        Path("dragged.passed").touch()
        go_back_to_found_corners(screen)
    report = {name: json.loads(text) for name, text in notes.items() if text.startswith("{")}
    assert report["levelled"]["angle"] == pytest.approx(15, abs=0.3)
    assert report["level-again"]["status"] == "unchanged"
    assert report["split"]["angle"] == pytest.approx(6, abs=0.4)
    assert np.abs(report["dragged"]["corners"] - SHEET).max() < 2
    assert int(notes["width"]) < 500 and notes["undone"] == "(600 (0 0) 0)"
    assert report["sheet-again"]["corners"] == report["automatic"]["corners"]
    assert report["sheet-again"]["corners"] != report["dragged"]["corners"]
