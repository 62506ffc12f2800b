# Made from the parameter tables by `make update-stubs`.
# fmt: off
from collections.abc import Sequence
from typing import Any, Literal, TypedDict, Unpack, overload

from ._native import GpuError as GpuError
from ._plan import Plan as Plan
from ._plan import TallyWarning as TallyWarning
from ._types import Array, HostImage, Image, Integer, NumPyArray, Real, Record, Switch, Text

__version__: str

def devices() -> list[dict[str, Any]]:
    """A dict for the CPU and for each GPU. This loads NVIDIA's driver, if there is one."""

class _TextureOptions(TypedDict, total=False):
    device: Text | None
    threads: Integer | Literal["auto"] | None
    memory: Integer | Literal["auto"] | None
    features: Sequence[str] | None
    window: Integer | None
    levels: Integer | None
    distance: Integer | None
    channel: Text | None
    range: Text | None
    quantize: Literal["linear", "log", "equal-count"] | None
    angles: Text | None
    offsets: Text | None
    combine: Literal["mean", "range", "merge", "separate"] | None
    first_level: Integer | None
    step: Integer | None
    mask: Image | None
    nodata: Text | None
    region: Text | None
    preset: Text | None

@overload
def texture(
    image: NumPyArray, *, out: None = None, **options: Unpack[_TextureOptions]
) -> dict[str, NumPyArray]:
    """Map co-occurrence features, such as contrast and entropy, in a window around each pixel.

    Args:
        image: An array of (rows, columns) or (rows, columns, bands).
        device: Where to compute: auto takes the faster way, and cuda fails if the GPU does. The
            result is the same. Default: auto.
        threads: How many CPU threads compute; auto is one per processor. From 1 to 256.
            Default: auto.
        memory: The most working memory to use, in megabytes; auto is half of the machine's.
            From 1 to 100000000. Default: auto.
        features: The maps to make, in this order, or all. Values: maximum, mean, variance,
            entropy, dissimilarity, difference-average, difference-variance, difference-entropy,
            sum-average, sum-variance, sum-entropy, asm, energy, contrast, inverse-difference,
            inverse-difference-normalized, homogeneity, homogeneity-normalized,
            inverse-variance, correlation, autocorrelation, cluster-tendency, cluster-shade,
            cluster-prominence, imc1, imc2. Default: contrast,homogeneity,entropy,correlation.
        window: The side of the square that is measured around each pixel. From 3 to 255.
            Default: 7.
        levels: How many grey levels the values are sorted into. From 2 to 256. Default: 32.
        distance: How far apart the two pixels of a pair are, along each axis. From 1 to 1024.
            Default: 1.
        channel: What to measure: luma, red, green, blue, alpha, a band number from 1, a list of
            those, or all. Default: luma.
        range: The values that the levels span: MIN,MAX in the input's units, percentiles such
            as 2%,98%, or data for the lowest and highest. auto is 0,256 for 8-bit input and
            data otherwise. Default: auto.
        quantize: How values become levels. With log, values of 0 and below are left out.
            Values: linear, log, equal-count. Default: linear.
        angles: The directions of pairs, in multiples of 45 degrees counter-clockwise from the
            right. Default: 0,45,90,135.
        offsets: Pairs as DX,DY;DX,DY with y down, in place of distance and angles.
        combine: How the directions are combined. Values: mean, range, merge, separate. Default:
            mean.
        first_level: The number of the lowest level; IBSI counts from 1. It moves mean,
            sum-average and autocorrelation. From 0 to 1. Default: 0.
        step: Measure only every Nth pixel each way. From 1 to 4096. Default: 1.
        mask: An image that leaves out the pixels where it is zero.
        nodata: A sample value that marks missing pixels, in place of the file's; none keeps
            every value.
        region: Make only the part of the result that lies on these input pixels. Parts join
            exactly.
        preset: Start from one of Tally's presets, or one that you have saved.
        out: A float32 array of (maps, rows, columns) to hold the result.

    Returns:
        A dict of 2-D float32 arrays, by band name.
    """
@overload
def texture(
    image: Array, *, out: None = None, **options: Unpack[_TextureOptions]
) -> dict[str, Array]: ...
@overload
def texture(
    image: HostImage, *, out: None = None, **options: Unpack[_TextureOptions]
) -> dict[str, NumPyArray]: ...
@overload
def texture(
    image: Image, *, out: Array, **options: Unpack[_TextureOptions]
) -> dict[str, Array]: ...

class _CooccurrenceOptions(TypedDict, total=False):
    device: Text | None
    threads: Integer | Literal["auto"] | None
    memory: Integer | Literal["auto"] | None
    features: Sequence[str] | None
    levels: Integer | None
    distance: Integer | None
    channel: Text | None
    range: Text | None
    quantize: Literal["linear", "log", "equal-count"] | None
    angles: Text | None
    offsets: Text | None
    combine: Literal["mean", "range", "merge", "separate"] | None
    first_level: Integer | None
    mask: Image | None
    nodata: Text | None
    directed: Switch | None
    preset: Text | None

@overload
def cooccurrence(
    image: Image, *, labels: None = None, **options: Unpack[_CooccurrenceOptions]
) -> Record:
    """Measure the co-occurrence matrices and features of an image, a mask or each label.

    Args:
        image: An array of (rows, columns) or (rows, columns, bands).
        device: Where to compute: auto takes the faster way, and cuda fails if the GPU does. The
            result is the same. Default: auto.
        threads: How many CPU threads compute; auto is one per processor. From 1 to 256.
            Default: auto.
        memory: The most working memory to use, in megabytes; auto is half of the machine's.
            From 1 to 100000000. Default: auto.
        features: The values to report, in this order, or all. Values: maximum, mean, variance,
            entropy, dissimilarity, difference-average, difference-variance, difference-entropy,
            sum-average, sum-variance, sum-entropy, asm, energy, contrast, inverse-difference,
            inverse-difference-normalized, homogeneity, homogeneity-normalized,
            inverse-variance, correlation, autocorrelation, cluster-tendency, cluster-shade,
            cluster-prominence, imc1, imc2, mcc. Default:
            contrast,homogeneity,entropy,correlation.
        levels: How many grey levels the values are sorted into. From 2 to 256. Default: 32.
        distance: How far apart the two pixels of a pair are, along each axis. From 1 to 1024.
            Default: 1.
        channel: What to measure: luma, red, green, blue, alpha, a band number from 1, a list of
            those, or all. Default: luma.
        range: The values that the levels span: MIN,MAX in the input's units, percentiles such
            as 2%,98%, or data for the lowest and highest. auto is 0,256 for 8-bit input and
            data otherwise. Default: auto.
        quantize: How values become levels. With log, values of 0 and below are left out.
            Values: linear, log, equal-count. Default: linear.
        angles: The directions of pairs, in multiples of 45 degrees counter-clockwise from the
            right. Default: 0,45,90,135.
        offsets: Pairs as DX,DY;DX,DY with y down, in place of distance and angles.
        combine: How the directions are combined. Values: mean, range, merge, separate. Default:
            mean.
        first_level: The number of the lowest level; IBSI counts from 1. It moves mean,
            sum-average and autocorrelation. From 0 to 1. Default: 0.
        mask: An image that leaves out the pixels where it is zero.
        nodata: A sample value that marks missing pixels, in place of the file's; none keeps
            every value.
        labels: An image of whole numbers that marks cells or fields. Each value but 0 gets its
            own record.
        directed: Report counts[pixel][neighbour] without adding the transpose. Features stay
            symmetric. Default: off.
        preset: Start from one of Tally's presets, or one that you have saved.

    Returns:
        The report's fields as a dict, or with labels a list of those.
    """
@overload
def cooccurrence(
    image: Image, *, labels: Image, **options: Unpack[_CooccurrenceOptions]
) -> list[Record]: ...

class _LinesOptions(TypedDict, total=False):
    device: Text | None
    threads: Integer | Literal["auto"] | None
    memory: Integer | Literal["auto"] | None
    edges: Literal["canny", "bright", "dark"] | None
    threshold: Real | None
    smoothing: Real | None
    min_votes: Integer | Literal["auto"] | None
    max_lines: Integer | None
    min_length: Real | None
    max_gap: Real | None
    edge_low: Real | Literal["auto"] | None
    edge_high: Real | Literal["auto"] | None
    gradient_window: Real | None
    angle_range: Text | None
    angle_step: Real | None
    rho_step: Real | None
    refine: Switch | None
    mask: Image | None
    accumulator: Switch | None
    edge_map: Switch | None
    preset: Text | None

def lines(
    image: Image, **options: Unpack[_LinesOptions]
) -> Record:
    """Find straight lines and their segments with the Hough transform.

    Args:
        image: An array of (rows, columns) or (rows, columns, bands).
        device: Where to compute: auto takes the faster way, and cuda fails if the GPU does. The
            result is the same. Default: auto.
        threads: How many CPU threads compute; auto is one per processor. From 1 to 256.
            Default: auto.
        memory: The most working memory to use, in megabytes; auto is half of the machine's.
            From 1 to 100000000. Default: auto.
        edges: canny finds edges, and the centre lines of strokes up to 5 px wide. With bright
            or dark, the pixels beyond the threshold vote. Values: canny, bright, dark. Default:
            canny.
        threshold: Bright pixels are at or above this luma, and dark ones below it. From 0 to 1.
            Default: 0.5.
        smoothing: The standard deviation of the blur before edges are found. From 0 to 10.
            Default: 1.4.
        min_votes: The votes that a line needs; auto keeps the lines that chance does not
            explain. From 1 to 100000000. Default: auto.
        max_lines: Keep only this many of the strongest lines. From 1 to 10000. Default: 100.
        min_length: Shorter stretches of a line are not reported as segments. From 0 to 1000000.
            Default: 30.
        max_gap: A segment goes on across gaps up to this long. From 0 to 1000000. Default: 5.
        edge_low: The contrast down to which a strong edge is followed; auto is half of
            edge-high. From 0 to 1. Default: auto.
        edge_high: The contrast that starts an edge, where 1 is a step from black to white. From
            0 to 1. Default: auto.
        gradient_window: An edge votes only for lines within this angle of its own direction; 0
            lets it vote for all. From 0 to 90. Default: 8.
        angle_range: The directions of the lines' normals, the end left out: 0 is a vertical
            line, and -90 or 90 a horizontal one. Default: -90,90.
        angle_step: The accumulator's spacing in angle. From 0.01 to 90. Default: 1.
        rho_step: The accumulator's spacing in distance. From 0.25 to 64. Default: 1.
        refine: Refit each line to the pixels within 2 px of it, far more exactly than the steps
            allow. Default: on.
        mask: An image that leaves out the pixels where it is zero.
        accumulator: If true, the record holds this array.
        edge_map: If true, the record holds this array.
        preset: Start from one of Tally's presets, or one that you have saved.

    Returns:
        The report's fields as a dict, with any further arrays that were asked for.
    """

class _StraightenOptions(TypedDict, total=False):
    device: Text | None
    threads: Integer | Literal["auto"] | None
    memory: Integer | Literal["auto"] | None
    mode: Literal["auto", "page", "photo"] | None
    angle: Real | Literal["auto"] | None
    max_angle: Real | None
    canvas: Literal["keep", "grow", "crop"] | None
    background: Text | None
    min_confidence: Real | None
    mask: Image | None
    preset: Text | None

def straighten(
    image: Image, **options: Unpack[_StraightenOptions]
) -> tuple[None, Record]:
    """Measure the tilt of a page or photograph, and rotate it away.

    Args:
        image: An array of (rows, columns) or (rows, columns, bands).
        device: Where to compute: auto takes the faster way, and cuda fails if the GPU does. The
            result is the same. Default: auto.
        threads: How many CPU threads compute; auto is one per processor. From 1 to 256.
            Default: auto.
        memory: The most working memory to use, in megabytes; auto is half of the machine's.
            From 1 to 100000000. Default: auto.
        mode: page levels rows of text; photo levels the horizon and sets verticals upright.
            Values: auto, page, photo. Default: auto.
        angle: The content's counter-clockwise tilt, if it is known; auto uses the measured one.
            From -180 to 180. Default: auto.
        max_angle: How far to search each way. From 0.1 to 45. Default: 20.
        canvas: Keep the size, grow it to hold every pixel, or crop it to leave no empty corner.
            Values: keep, grow, crop. Default: keep.
        background: What fills the corners: white, black, transparent or #RRGGBB; auto is the
            median of the border. Default: auto.
        min_confidence: Below this confidence nothing is turned. From 0 to 1. Default: 0.3.
        mask: An image that leaves out the pixels where it is zero.
        preset: Start from one of Tally's presets, or one that you have saved.

    Returns:
        None, and the report's fields as a dict. The image is measured but not moved.
    """

class _SplatOptions(TypedDict, total=False):
    device: Text | None
    threads: Integer | Literal["auto"] | None
    memory: Integer | Literal["auto"] | None
    shape: Literal["disc", "gaussian", "star", "streak"] | None
    radius: Real | None
    rotation: Real | None
    points: Integer | None
    threshold: Real | None
    gain: Real | None
    blend: Literal["replace", "add"] | None
    weights: Text | None
    kernel: Image | None
    normalize: Switch | None
    size_map: Image | None
    angle_map: Image | None
    border: Literal["extend", "drop"] | None
    linear: Switch | None
    stretch_maps: Switch | None
    method: Literal["auto", "scatter"] | None
    region: Text | None
    preset: Text | None

@overload
def splat(
    image: NumPyArray, *, out: None = None, **options: Unpack[_SplatOptions]
) -> NumPyArray:
    """Stamp a shape or kernel at every pixel, for glare, stars and streaks.

    Args:
        image: An array of (rows, columns) or (rows, columns, bands).
        device: Where to compute: auto takes the faster way, and cuda fails if the GPU does. The
            result is the same. Default: auto.
        threads: How many CPU threads compute; auto is one per processor. From 1 to 256.
            Default: auto.
        memory: The most working memory to use, in megabytes; auto is half of the machine's.
            From 1 to 100000000. Default: auto.
        shape: What is stamped, unless weights or a kernel is given. Values: disc, gaussian,
            star, streak. Default: disc.
        radius: How far the shape reaches. From 0 to 500. Default: 5.
        rotation: Turns the shape counter-clockwise; at 0 a point or corner is on the right.
            From -360 to 360. Default: 0.
        points: How many rays the star has. From 2 to 32. Default: 6.
        threshold: Only the light above this is stamped; white is 1. From 0 to 65504. Default:
            0.
        gain: Multiplies the light that is stamped. From 0 to 10000. Default: 1.
        blend: Whether the stamps replace the picture or are added to it. Values: replace, add.
            Default: replace.
        weights: A kernel typed row by row, such as 1,2,1;2,4,2;1,2,1.
        kernel: A grey or colour picture to stamp.
        normalize: Scale the weights so that they sum to 1. Default: on.
        size_map: Scales each pixel's stamp, from a point at black to full size at white.
        angle_map: Turns each pixel's stamp counter-clockwise, by a full turn from black to
            white.
        border: extend repeats the edge pixels; with drop, no light comes from outside. Values:
            extend, drop. Default: extend.
        linear: Undo the sRGB curve first, so that light adds as it does in a camera. Default:
            on.
        stretch_maps: Stretch a map to fit even if its shape differs from the image's by more
            than 2%. Default: off.
        method: scatter keeps a fixed kernel from being computed as a convolution. The result is
            the same. Values: auto, scatter. Default: auto.
        region: Make only the part of the result that lies on these input pixels. Parts join
            exactly.
        preset: Start from one of Tally's presets, or one that you have saved.
        out: An array to hold the result, of its shape and type.

    Returns:
        An array like the image.
    """
@overload
def splat(
    image: Array, *, out: None = None, **options: Unpack[_SplatOptions]
) -> Array: ...
@overload
def splat(
    image: HostImage, *, out: None = None, **options: Unpack[_SplatOptions]
) -> NumPyArray: ...
@overload
def splat(
    image: Image, *, out: Array, **options: Unpack[_SplatOptions]
) -> Array: ...

class _LensBlurOptions(TypedDict, total=False):
    device: Text | None
    threads: Integer | Literal["auto"] | None
    memory: Integer | Literal["auto"] | None
    radius: Real | None
    depth: Image | None
    invert_depth: Switch | None
    focus: Real | None
    focus_at: Text | None
    sharp_zone: Real | None
    subject: Image | None
    highlights: Real | None
    blades: Integer | None
    rotation: Real | None
    curvature: Real | None
    depth_range: Text | None
    snap_edges: Integer | None
    hidden: Image | None
    linear: Switch | None
    stretch_maps: Switch | None
    region: Text | None
    preset: Text | None

@overload
def lens_blur(
    image: NumPyArray, *, out: None = None, **options: Unpack[_LensBlurOptions]
) -> NumPyArray:
    """Blur as a lens does, by a depth map or around a subject, with bokeh and no halo.

    Args:
        image: An array of (rows, columns) or (rows, columns, bands).
        device: Where to compute: auto takes the faster way, and cuda fails if the GPU does. The
            result is the same. Default: auto.
        threads: How many CPU threads compute; auto is one per processor. From 1 to 256.
            Default: auto.
        memory: The most working memory to use, in megabytes; auto is half of the machine's.
            From 1 to 100000000. Default: auto.
        radius: The blur of the depth farthest from the focus, or of everything without a depth
            map. From 0 to 500. Default: 20.
        depth: An image that is white for near and black for far.
        invert_depth: Swap near and far in the depth map. Default: off.
        focus: The depth that stays sharp, from 0 for far to 1 for near. From 0 to 1. Default:
            1.
        focus_at: Take the focus from the depth map at this pixel.
        sharp_zone: How far the sharp depths reach on each side of the focus. From 0 to 1.
            Default: 0.
        subject: A soft mask; what is white stays sharp and leaves no halo.
        highlights: Adds up to this many times their light to clipped, blurred pixels, so that
            they make discs. From 0 to 100. Default: 0.
        blades: The aperture's corners; 0 is round. From 0 to 32. Default: 0.
        rotation: Turns the shape counter-clockwise; at 0 a point or corner is on the right.
            From -360 to 360. Default: 0.
        curvature: Bends the blades, from straight at 0 to round at 1. From 0 to 1. Default: 0.
        depth_range: The stored values for far and near; auto is an integer type's range, or a
            float map's lowest and highest. Default: auto.
        snap_edges: Hardens steps in the depth map that are blurred this far to each side; 0 is
            off. From 0 to 32. Default: 2.
        hidden: A picture of what the foreground hides.
        linear: Undo the sRGB curve first, so that light adds as it does in a camera. Default:
            on.
        stretch_maps: Stretch a map to fit even if its shape differs from the image's by more
            than 2%. Default: off.
        region: Make only the part of the result that lies on these input pixels. Parts join
            exactly.
        preset: Start from one of Tally's presets, or one that you have saved.
        out: An array to hold the result, of its shape and type.

    Returns:
        An array like the image.
    """
@overload
def lens_blur(
    image: Array, *, out: None = None, **options: Unpack[_LensBlurOptions]
) -> Array: ...
@overload
def lens_blur(
    image: HostImage, *, out: None = None, **options: Unpack[_LensBlurOptions]
) -> NumPyArray: ...
@overload
def lens_blur(
    image: Image, *, out: Array, **options: Unpack[_LensBlurOptions]
) -> Array: ...

class _WarpOptions(TypedDict, total=False):
    device: Text | None
    threads: Integer | Literal["auto"] | None
    memory: Integer | Literal["auto"] | None
    depth: Image | None
    invert_depth: Switch | None
    shift: Text | None
    focus: Real | None
    focus_at: Text | None
    holes: Literal["fill", "transparent"] | None
    stereo: Literal["off", "anaglyph", "side-by-side"] | None
    flow: Image | None
    depth_range: Text | None
    linear: Switch | None
    stretch_maps: Switch | None
    region: Text | None
    preset: Text | None

@overload
def warp(
    image: NumPyArray, *, out: None = None, **options: Unpack[_WarpOptions]
) -> NumPyArray:
    """Move pixels by a depth or flow map, for a new viewpoint or a stereo pair.

    Args:
        image: An array of (rows, columns) or (rows, columns, bands).
        device: Where to compute: auto takes the faster way, and cuda fails if the GPU does. The
            result is the same. Default: auto.
        threads: How many CPU threads compute; auto is one per processor. From 1 to 256.
            Default: auto.
        memory: The most working memory to use, in megabytes; auto is half of the machine's.
            From 1 to 100000000. Default: auto.
        depth: An image that is white for near and black for far.
        invert_depth: Swap near and far in the depth map. Default: off.
        shift: How far the nearest depth moves against the farthest. Default: 20,0.
        focus: The depth that stays in place, from 0 for far to 1 for near. From 0 to 1.
            Default: 0.5.
        focus_at: Take the focus from the depth map at this pixel.
        holes: What shows where no pixel lands. Values: fill, transparent. Default: fill.
        stereo: Make a view for each eye, each moved by half. Values: off, anaglyph,
            side-by-side. Default: off.
        flow: Moves each pixel by its first two bands, x and y in pixels, in place of shift.
        depth_range: The stored values for far and near; auto is an integer type's range, or a
            float map's lowest and highest. Default: auto.
        linear: Undo the sRGB curve first, so that light adds as it does in a camera. Default:
            on.
        stretch_maps: Stretch a map to fit even if its shape differs from the image's by more
            than 2%. Default: off.
        region: Make only the part of the result that lies on these input pixels. Parts join
            exactly.
        preset: Start from one of Tally's presets, or one that you have saved.
        out: An array to hold the result, of its shape and type.

    Returns:
        An array like the image.
    """
@overload
def warp(
    image: Array, *, out: None = None, **options: Unpack[_WarpOptions]
) -> Array: ...
@overload
def warp(
    image: HostImage, *, out: None = None, **options: Unpack[_WarpOptions]
) -> NumPyArray: ...
@overload
def warp(
    image: Image, *, out: Array, **options: Unpack[_WarpOptions]
) -> Array: ...
