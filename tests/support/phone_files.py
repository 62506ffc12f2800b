"""Photographs with depth maps and mattes inside, laid out as phones lay them out."""

import base64
import ctypes
import ctypes.util
import hashlib
import io
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

APP1, APP2 = 0xE1, 0xE2
XMP = b"http://ns.adobe.com/xap/1.0/\0"
EXTENSION = b"http://ns.adobe.com/xmp/extension/\0"
NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "GDepth": "http://ns.google.com/photos/1.0/depthmap/",
    "GImage": "http://ns.google.com/photos/1.0/image/",
    "xmpNote": "http://ns.adobe.com/xmp/note/",
    "apdi": "http://ns.apple.com/pixeldatainfo/1.0/",
}
DISPARITY = {"apdi:AuxiliaryImageType": "disparity"}
MATTE = {"apdi:AuxiliaryImageType": "depth", "apdi:AuxiliaryImageSubType": "portraiteffectsmatte"}
HAIR = {"apdi:AuxiliaryImageType": "depth", "apdi:AuxiliaryImageSubType": "semantichairmatte"}
GAIN_MAP = {"apdi:AuxiliaryImageType": "urn:com:apple:photo:2020:aux:hdrgainmap"}
HEIF_DEPTH = "urn:mpeg:hevc:2015:auxid:2"
HEIF_MATTE = "urn:com:apple:photo:2018:aux:portraiteffectsmatte"
HEIF_GAIN_MAP = GAIN_MAP["apdi:AuxiliaryImageType"]


def slope(height=64, width=96):
    """Depth that no turn or flip leaves as it was."""
    y, x = np.mgrid[:height, :width]
    return (170 * x / width + 85 * y / height).astype(np.uint8)


def cut_out(height=64, width=96):
    y, x = np.mgrid[:height, :width]
    return np.where((x < width // 2) & (y < height // 4), 255, 0).astype(np.uint8)


def encoded(pixels, kind="JPEG", orientation=1):
    image, file, exif = Image.fromarray(pixels), io.BytesIO(), Image.Exif()
    exif[0x0112] = orientation
    image.save(file, kind, quality=95, **({"exif": exif} if orientation > 1 else {}))
    return file.getvalue()


def shown(pixels, orientation=1, kind="JPEG"):
    """What Pillow makes of them, once they are encoded with this orientation."""
    image = Image.open(io.BytesIO(encoded(pixels, kind, orientation)))
    return np.asarray(ImageOps.exif_transpose(image))


def segment(kind, body):
    return struct.pack(">BBH", 0xFF, kind, len(body) + 2) + body


def with_segments(jpeg, *segments):
    return jpeg[:2] + b"".join(segments) + jpeg[2:]


def packet(properties, elements=False):
    declared = "".join(
        f' xmlns:{prefix}="{uri}"'
        for prefix, uri in NAMESPACES.items()
        if prefix == "rdf" or any(name.startswith(prefix) for name in properties)
    )
    if elements:
        rest = ">" + "".join(f"<{name}>{text}</{name}>\n" for name, text in properties.items())
    else:
        rest = "".join(f' {name}="{text}"' for name, text in properties.items()) + ">"
    return (
        '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">'
        f'<rdf:RDF{declared}><rdf:Description rdf:about=""{rest}</rdf:Description></rdf:RDF>'
        '</x:xmpmeta><?xpacket end="w"?>'
    ).encode()


def apple_jpeg(picture, extras, orientation=1, order=">", edit_entries=list):
    """`extras` are pixels with their XMP properties. An entry of the index is a size and an offset."""
    main = encoded(picture, orientation=orientation)
    files = [
        with_segments(encoded(pixels), segment(APP1, XMP + packet(properties, elements=True)))
        for pixels, properties in extras
    ]
    count = 1 + len(files)
    index = (b"MM" if order == ">" else b"II") + struct.pack(order + "HIH", 42, 8, 3)
    index += struct.pack(order + "HHI4s", 0xB000, 7, 4, b"0100")
    index += struct.pack(order + "HHII", 0xB001, 4, 1, count)
    index += struct.pack(order + "HHIII", 0xB002, 7, 16 * count, 50, 0)
    before_index = 10  # two markers, a length and the name
    entries = [(before_index + len(index) + 16 * count + len(main) - 2, 0)]
    for file in files:
        entries.append((len(file), sum(size for size, _ in entries) - before_index))
    for size, offset in edit_entries(entries):
        index += struct.pack(order + "4xII4x", size, offset)
    return with_segments(main, segment(APP2, b"MPF\0" + index)) + b"".join(files)


def gdepth_jpeg(
    picture, depth, original=None, orientation=1, layout="extended", edit_pieces=list, **stated
):
    """`depth` and `original` are files. A piece of extended XMP is a total, an offset and text."""
    stated = {"Format": "RangeInverse", "Near": 1, "Far": 4, "Mime": "image/png", **stated}
    main = {f"GDepth:{name}": value for name, value in stated.items()}
    files = {"GDepth:Data": depth, "GImage:Data": original}
    data = {name: base64.b64encode(file).decode() for name, file in files.items() if file}
    jpeg = encoded(picture, orientation=orientation)
    if layout != "extended":
        return with_segments(jpeg, segment(APP1, XMP + packet(main | data, layout == "elements")))
    text = packet(data)
    guid = hashlib.md5(text).hexdigest().upper()
    step = min(len(text) // 3 + 1, 65000)
    pieces = [(len(text), at, text[at : at + step]) for at in range(0, len(text), step)]
    return with_segments(
        jpeg,
        segment(APP1, XMP + packet(main | {"xmpNote:HasExtendedXMP": guid})),
        *(
            segment(APP1, EXTENSION + guid.encode() + struct.pack(">II", total, at) + part)
            for total, at, part in edit_pieces(pieces)
        ),
    )


def box(name, *parts):
    body = b"".join(parts)
    return struct.pack(">I4s", 8 + len(body), name) + body


def find_box(file, name):
    start = file.index(name) - 4
    return file[start : start + struct.unpack_from(">I", file, start)[0]]


class HeifOutcome(ctypes.Structure):
    _fields_ = [("code", ctypes.c_int), ("subcode", ctypes.c_int), ("message", ctypes.c_char_p)]


def hevc(grey):
    """The configuration box and the data of a lossless picture, whose sides are at least 64."""
    heif = ctypes.CDLL(ctypes.util.find_library("heif"))
    hevc_format, monochrome = 1, 2

    def call(name, *arguments):
        function = getattr(heif, f"heif_{name}")
        function.restype = HeifOutcome
        outcome = function(*arguments)
        assert outcome.code == 0, outcome.message

    heif.heif_context_alloc.restype = heif.heif_image_get_plane.restype = ctypes.c_void_p
    context = ctypes.c_void_p(heif.heif_context_alloc())
    if not heif.heif_have_encoder_for_format(hevc_format):
        pytest.skip("libheif has no HEVC encoder here")
    encoder, image, stride = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_int()
    height, width = grey.shape
    call("context_get_encoder_for_format", context, hevc_format, ctypes.byref(encoder))
    call("encoder_set_lossless", encoder, 1)
    call("image_create", width, height, monochrome, 0, ctypes.byref(image))
    call("image_add_plane", image, 0, width, height, 8)
    plane = heif.heif_image_get_plane(image, 0, ctypes.byref(stride))
    for y, row in enumerate(grey):
        ctypes.memmove(plane + y * stride.value, row.tobytes(), width)
    call("context_encode_image", context, image, encoder, None, None)
    call("context_write_to_file", context, b"one-picture.heic")
    file = Path("one-picture.heic").read_bytes()
    return find_box(file, b"hvcC"), find_box(file, b"mdat")[8:]


def heic(*pages, quarter_turns=0):
    """Each page is a grey picture and its auxiliary ones by type. Turns are counter-clockwise."""
    items = []  # pixels, type and owner
    for picture, extras in pages:
        owner = len(items) + 1
        items += [(picture, None, None)] + [(extras[kind], kind, owner) for kind in extras]
    head = box(b"ftyp", b"heic\0\0\0\0mif1heic")
    data, properties, entries, places, links, owned = b"", [], [], [], [], []
    for number, (pixels, kind, owner) in enumerate(items, 1):
        configuration, coded = hevc(pixels)
        own = [configuration, box(b"ispe", struct.pack(">4xII", *pixels.shape[::-1]))]
        if kind:
            own.append(box(b"auxC", bytes(4), kind.encode(), b"\0"))
            links.append(box(b"auxl", struct.pack(">3H", number, 1, owner)))
        own.append(box(b"irot", bytes([quarter_turns])))
        essential = [0x80 | len(properties) + 1 + i for i in range(len(own))]
        owned.append(struct.pack(">HB", number, len(own)) + bytes(essential))
        entries.append(box(b"infe", struct.pack(">B3xH2x4sx", 2, number, b"hvc1")))
        places.append(struct.pack(">H2xHII", number, 1, len(head) + 8 + len(data), len(coded)))
        properties += own
        data += coded
    meta = [
        box(b"hdlr", bytes(8), b"pict", bytes(13)),
        box(b"pitm", struct.pack(">4xH", 1)),
        box(b"iloc", struct.pack(">4xBxH", 0x44, len(items)), *places),
        box(b"iinf", struct.pack(">4xH", len(items)), *entries),
        box(b"iref", bytes(4), *links),
        box(
            b"iprp",
            box(b"ipco", *properties),
            box(b"ipma", struct.pack(">4xI", len(items)), *owned),
        ),
    ]
    return head + box(b"mdat", data) + box(b"meta", bytes(4), *meta)


def flo(flow):
    height, width, _ = flow.shape
    return struct.pack("<fii", 202021.25, width, height) + flow.astype("<f4").tobytes()
