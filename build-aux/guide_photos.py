"""The photographs of the guide, and what a user would draw on them."""

from pathlib import Path

import numpy as np
import skimage
from PIL import Image, ImageDraw, ImageOps
from skimage.transform import estimate_transform

SKIMAGE = Path(skimage.__file__).parent / "data"
ASTRONAUT = SKIMAGE / "astronaut.png"
TISSUE = SKIMAGE / "ihc.png"
CAMERAMAN = SKIMAGE / "camera.png"
BRICKS = SKIMAGE / "brick.png"
CAT = SKIMAGE / "chelsea.png"
GRAVEL = SKIMAGE / "gravel.png"
COFFEE = SKIMAGE / "coffee.png"
ROCKET = SKIMAGE / "rocket.jpg"
# Debian's python3-sklearn lies beside scikit-image.
PALACE = SKIMAGE.parents[1] / "sklearn" / "datasets" / "images" / "china.jpg"

# A quick loop around the astronaut, several pixels astray.
LASSO = [
    (0, 512), (4, 400), (18, 290), (52, 228), (112, 196), (156, 168), (146, 110), (152, 52),
    (186, 16), (236, 8), (282, 34), (298, 84), (286, 140), (284, 190), (318, 226), (358, 270),
    (376, 338), (430, 346), (486, 388), (512, 450), (512, 512),
]  # fmt: skip

# Each grey and the line that it is painted along: the table falls away behind the cup.
COFFEE_STROKES = [
    (255, [(10, 390), (130, 392)]),
    (255, [(450, 390), (590, 390)]),
    (140, [(10, 220), (55, 220)]),
    (140, [(510, 220), (590, 220)]),
    (0, [(10, 20), (150, 20)]),
    (0, [(430, 20), (590, 20)]),
    (70, [(10, 110), (100, 110)]),
    (70, [(480, 110), (590, 110)]),
    (220, [(150, 330), (270, 370), (400, 330)]),
    (150, [(100, 230), (150, 220)]),
    (150, [(420, 220), (465, 220)]),
    (200, [(190, 130), (240, 185), (340, 185), (390, 130)]),
    (200, [(205, 270), (260, 240), (350, 290)]),
    (180, [(200, 70), (290, 35), (380, 70)]),
]

# Whether each is of what to select, and its path: the stained glands, and not what lies between.
TISSUE_STROKES = [(True, [(90, 70), (200, 150)]), (False, [(210, 280), (400, 295)])]

# Clockwise from the top left, as a 28 mm lens sees it in a photograph of 600 × 400 pixels.
PRINT_CORNERS = [(104, 109), (439, 60), (541, 276), (99, 362)]


def lasso_mask() -> Image.Image:
    mask = Image.new("L", Image.open(ASTRONAUT).size)
    ImageDraw.Draw(mask).polygon(LASSO, 255)
    return mask


def coffee_strokes() -> Image.Image:
    strokes = Image.new("LA", Image.open(COFFEE).size)
    for grey, line in COFFEE_STROKES:
        ImageDraw.Draw(strokes).line(line, (grey, 255), 9, "curve")
    return strokes


def tilted_launch_pad() -> Image.Image:
    """As a camera that was held 4° askew would have taken it."""
    turned = Image.open(ROCKET).rotate(4, Image.BICUBIC)
    return turned.crop((30, 20, turned.width - 30, turned.height - 20))


def print_on_the_ground() -> Image.Image:
    """The cat with a white border, laid on gravel and seen from aside."""
    sheet = ImageOps.expand(Image.open(CAT).convert("RGBA"), 24, "white")
    outline = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * sheet.size
    to_sheet = estimate_transform("projective", np.array(PRINT_CORNERS) * 2, outline).params
    numbers = (to_sheet / to_sheet[2, 2]).ravel()[:8]
    seen = sheet.transform((1200, 800), Image.PERSPECTIVE, numbers, Image.BICUBIC)
    ground = ImageOps.fit(Image.open(GRAVEL), seen.size).convert("RGBA")
    return Image.alpha_composite(ground, seen).convert("RGB").reduce(2)
