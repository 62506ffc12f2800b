"""Usage: make_pictures.py TALLY OUTPUT. Shows six filters on photographs that scikit-image ships."""

import subprocess
import sys
import tempfile
from pathlib import Path

import skimage
from PIL import Image, ImageDraw, ImageFont, ImageOps

PHOTOS = Path(skimage.__file__).parent / "data"
TILE, CAPTION, GAP = (400, 266), 28, 8

# Near at the bottom and far at the top, as a table is.
TABLE = "--depth=table.pgm --stretch-maps"
SHOWN = [
    (
        "Lens Blur",
        "coffee.png",
        f"lens-blur {TABLE} --focus=0.35 --radius=30 --sharp-zone=0.08 --highlights=6 --blades=6",
    ),
    ("Splat: star glare", "rocket.jpg", "splat --preset=star-glare"),
    ("Warp: red and cyan glasses", "coffee.png", f"warp {TABLE} --preset=red-cyan"),
    ("Texture Maps: entropy", "coffee.png", "texture --window=5 --features=entropy"),
    ("Find Lines", "brick.png", "lines"),
    ("Co-occurrence Matrix", "coffee.png", "cooccurrence"),
]


def main(tally: Path, output: Path) -> None:
    width, height = TILE[0] + GAP, TILE[1] + CAPTION
    sheet = Image.new("RGB", (3 * width - GAP, 2 * height), "white")
    font = ImageFont.truetype("DejaVuSans.ttf", 15)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "table.pgm").write_text("P2 1 6 255 0 51 102 153 204 255\n")
        for index, (caption, photo, arguments) in enumerate(SHOWN):
            command = [str(tally), *arguments.split(), str(PHOTOS / photo), "result.png"]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            result = Image.open(Path(folder, "result.png")).convert("RGB")
            is_chart = arguments == "cooccurrence"
            tile = (
                ImageOps.pad(result, TILE, color="white")
                if is_chart
                else ImageOps.fit(result, TILE)
            )
            left, top = index % 3 * width, index // 3 * height
            sheet.paste(tile, (left, top))
            ImageDraw.Draw(sheet).text((left + 2, top + TILE[1] + 4), caption, "black", font)
    sheet.save(output, quality=88, subsampling=0)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
