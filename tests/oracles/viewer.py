"""Files as other programs see them: Pillow and Little CMS show them, and ExifTool reads the tags."""

import io
import json
import subprocess

import numpy as np
from osgeo import gdal
from PIL import Image, ImageCms, ImageOps

SRGB = ImageCms.createProfile("sRGB")


def exiftool(*arguments):
    return subprocess.run(
        ["exiftool", *map(str, arguments)], capture_output=True, check=True
    ).stdout


def tags_of(*names):
    """For each name, its tags as GROUP:NAME."""
    found = json.loads(exiftool("-json", "-G0", "-n", "-a", "--", *names))
    return {tags["SourceFile"]: tags for tags in found}


def put_tags(names, tags):
    exiftool(
        "-q", "-m", "-n", "-overwrite_original", *(f"-{k}={v}" for k, v in tags.items()), *names
    )


def opened(name):
    if not str(name).endswith(".jp2"):
        image = Image.open(name)
        if image.format != "TIFF":  # whose reader turns it
            image = ImageOps.exif_transpose(image)
        image.load()
        return image, image.info.get("icc_profile")
    return Image.fromarray(np.moveaxis(gdal.Open(str(name)).ReadAsArray(), 0, 2)), None


def shown(name):
    """Upright, in sRGB, as floats from 0 to 255."""
    image, profile = opened(name)
    image = image.convert("L" if image.mode in ("1", "L", "LA") else "RGB")
    if profile:
        own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        image = ImageCms.profileToProfile(
            image, own, SRGB, ImageCms.Intent.RELATIVE_COLORIMETRIC, "RGB", flags=0x100
        )
    return np.float64(image.convert("RGB"))
