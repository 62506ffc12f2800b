"""Usage: make_guide_pictures.py TALLY FOLDER. The before and after of the guide's pages."""

import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from guide_photos import (
    ASTRONAUT,
    BRICKS,
    CAMERAMAN,
    COFFEE,
    LASSO,
    PALACE,
    ROCKET,
    TISSUE,
    TISSUE_STROKES,
    coffee_strokes,
    lasso_mask,
    print_on_the_ground,
    tilted_launch_pad,
)
from PIL import Image, ImageDraw, ImageFont

WIDTH, CAPTION, GAP = 900, 26, 6
Panels = dict[str, Image.Image]  # by their captions


class Darkroom:
    def __init__(self, tally: Path):
        self.tally = tally

    def run(self, arguments: str, photo: Path, output: str = "result.png") -> Image.Image:
        command = [str(self.tally), *arguments.split(), str(photo), output]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return Image.open(output).copy()

    def portrait(self) -> Panels:
        lasso_mask().save("lasso.png")
        before = Image.open(ASTRONAUT).convert("RGB")
        ImageDraw.Draw(before).polygon(LASSO, outline="cyan", width=2)
        self.run("depth --subject=lasso.png", ASTRONAUT, "fitted.png")
        blur = "lens-blur --preset=portrait --radius=9"
        return {
            "The lasso": before,
            "Subject: the selection": self.run(f"{blur} --subject=lasso.png", ASTRONAUT),
            "Fitted to the edges first": self.run(f"{blur} --subject=fitted.png", ASTRONAUT),
        }

    def miniature(self) -> Panels:
        blur = "lens-blur --preset=miniature --radius=7 --focus-position=0.5,0.52"
        return {"Before": Image.open(PALACE), "Miniature": self.run(blur, PALACE)}

    def refocus(self) -> Panels:
        strokes = coffee_strokes()
        strokes.save("strokes.png")
        painted = Image.open(COFFEE).convert("RGBA")
        painted.alpha_composite(strokes.convert("RGBA"))
        depth = self.run("depth --strokes=strokes.png", COFFEE, "depth.png")
        blur = "lens-blur --depth=depth.png --radius=14 --sharp-zone=0.1"
        return {
            "Strokes": painted,
            "Make Depth Map": depth.point(lambda value: value / 257).convert("L"),
            "A click on the cup": self.run(f"{blur} --focus-at=290,185", COFFEE),
            "A click on the far edge of the table": self.run(f"{blur} --focus-at=520,30", COFFEE),
        }

    def stars(self) -> Panels:
        stars = "splat --preset=star-glare --points=4 --rotation=30"
        return {
            "Before": Image.open(ROCKET),
            "Four points at night": self.run(f"{stars} --radius=80 --gain=50", ROCKET),
            "Before ": Image.open(COFFEE),
            "By day, the glints shine and the white cup does not": self.run(
                f"{stars} --radius=45 --gain=30 --threshold=0.85", COFFEE
            ),
        }

    def selection(self) -> Panels:
        radius, strokes = 8, []
        photo = Image.open(TISSUE).convert("RGB")
        painted = photo.copy()
        for wanted, path in TISSUE_STROKES:
            ImageDraw.Draw(painted).line(path, "lime" if wanted else "red", 2 * radius)
            points = ",".join(f"{x},{y}" for x, y in path)
            strokes.append(f"{radius if wanted else -radius},{points}")
        mask = self.run(f"select-texture --strokes={';'.join(strokes)}", TISSUE)
        tinted = Image.blend(photo, Image.new("RGB", photo.size, (178, 0, 140)), 0.6)
        return {
            "This, and not this": painted,
            "What is left out is tinted": Image.composite(photo, tinted, mask),
            "The mask": mask,
        }

    def straighten(self) -> Panels:
        tilted, lying = tilted_launch_pad(), print_on_the_ground()
        tilted.save("tilted.png")
        lying.save("lying.png")
        return {
            "A photograph, turned by 4°": tilted,
            "Levelled, with the corners cropped": self.run(
                "straighten --canvas=crop", Path("tilted.png")
            ),
            "A print, pasted onto gravel in perspective": lying,
            "Cut out as a sheet": self.run("straighten --perspective=sheet", Path("lying.png")),
        }

    def stereo(self) -> Panels:
        coffee_strokes().save("strokes.png")
        self.run("depth --strokes=strokes.png", COFFEE, "depth.png")
        warp = "warp --depth=depth.png --focus-at=290,185"
        return {
            "From the left": self.run(f"{warp} --shift=24,0", COFFEE),
            "From the right": self.run(f"{warp} --shift=-24,0", COFFEE),
        }

    def texture(self) -> Panels:
        panels = {"The photograph": Image.open(CAMERAMAN)}
        for feature in ["contrast", "entropy"]:
            values = self.run(f"texture --features={feature}", CAMERAMAN, "map.tif")
            greys = np.interp(values, np.percentile(values, [1, 99]), [0, 255])
            panels[feature.capitalize()] = Image.fromarray(greys.astype(np.uint8))
        return panels

    def lines(self) -> Panels:
        found = self.run("lines --edge-map=edges.png", BRICKS)
        return {
            "The photograph": Image.open(BRICKS),
            "The edge map": Image.open("edges.png").copy(),
            "Lines, with their segments in bold": found,
        }


def sheet_of(panels: Panels) -> Image.Image:
    columns = 2 if len(panels) == 4 else len(panels)
    first = next(iter(panels.values()))
    width = (WIDTH - GAP * (columns - 1)) // columns
    height = width * first.height // first.width
    sheet = Image.new("RGB", (WIDTH, len(panels) // columns * (height + CAPTION)), "white")
    font = ImageFont.truetype("DejaVuSans.ttf", 14)
    for index, (caption, panel) in enumerate(panels.items()):
        left, top = index % columns * (width + GAP), index // columns * (height + CAPTION)
        sheet.paste(panel.convert("RGB").resize((width, height), Image.LANCZOS), (left, top))
        ImageDraw.Draw(sheet).text((left + 2, top + height + 4), caption, "black", font)
    return sheet


def main(tally: Path, folder: Path) -> None:
    darkroom = Darkroom(tally)
    for job in [
        darkroom.portrait,
        darkroom.miniature,
        darkroom.refocus,
        darkroom.stars,
        darkroom.selection,
        darkroom.straighten,
        darkroom.stereo,
        darkroom.texture,
        darkroom.lines,
    ]:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            sheet_of(job()).save(folder / f"{job.__name__}.jpg", quality=75, optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
