"""Small ICC profiles whose tone curve is a plain power."""

import struct

D50 = (0.9642, 1, 0.8249)


def xyz(values):
    return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(value * 65536) for value in values))


def power(gamma):
    return b"curv\0\0\0\0" + struct.pack(">IH2x", 1, round(gamma * 256))


def profile(space, tags):
    tags = {b"desc": b"desc\0\0\0\0\0\0\0\5Test\0" + bytes(79), b"wtpt": xyz(D50), **tags}
    table, at = struct.pack(">I", len(tags)), 132 + 12 * len(tags)
    for name, data in tags.items():
        table += name + struct.pack(">II", at, len(data))
        at += len(data)
    header = struct.pack(">I4xI", at, 0x02100000) + b"mntr" + space + b"XYZ " + bytes(12) + b"acsp"
    header = header.ljust(68, b"\0") + xyz(D50)[8:]
    return header.ljust(128, b"\0") + table + b"".join(tags.values())


def prophoto(gamma=1.8):
    primaries = {
        b"r": (0.7977, 0.2880, 0),
        b"g": (0.1352, 0.7119, 0),
        b"b": (0.0313, 0.0001, 0.8249),
    }
    tags = {name + b"XYZ": xyz(values) for name, values in primaries.items()}
    return profile(b"RGB ", tags | {name + b"TRC": power(gamma) for name in primaries})


def grey_profile(gamma):
    return profile(b"GRAY", {b"kTRC": power(gamma)})
