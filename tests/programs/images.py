"""Writes PNG, TIFF and .vox files from their specifications, with none of the program's code or libraries."""

import struct
import zlib

# Where each pass of an interlaced PNG starts, and its steps.
PASSES = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(rows, depth, colour=0, interlaced=False, extra=b"", size=None):
    """A pixel is a tuple of its channels. `size` makes the header lie."""

    def packed(pixels):
        bits = "".join(f"{value:0{depth}b}" for pixel in pixels for value in pixel)
        bits += "0" * (-len(bits) % 8)
        return b"\0" + int(bits, 2).to_bytes(len(bits) // 8, "big") if pixels else b""

    passes = PASSES if interlaced else [(0, 0, 1, 1)]
    data = b"".join(packed(row[x::across]) for x, y, across, down in passes for row in rows[y::down])
    header = struct.pack(">IIBBBBB", *(size or (len(rows[0]), len(rows))), depth, colour, 0, 0, interlaced)
    body = png_chunk(b"IHDR", header) + extra + png_chunk(b"IDAT", zlib.compress(data)) + png_chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + body


def tiff(rows, code, order="<", tile=None, deflate=False, planes=1, tags=None):
    """`code` is a sample's in `struct`. Several planes are all alike. `tags` adds numbers or text, by tag."""
    width, height = len(rows[0]), len(rows)
    across, down = (tile, tile) if tile else (width, 5)
    blocks = []
    for top in range(0, height, down):
        for left in range(0, width, across):
            lines = range(top, top + down if tile else min(top + down, height))
            values = [rows[min(y, height - 1)][min(x, width - 1)] for y in lines for x in range(left, left + across)]
            block = struct.pack(f"{order}{len(values)}{code}", *values)
            blocks.append(zlib.compress(block) if deflate else block)
    blocks *= planes
    offsets = [8 + sum(map(len, blocks[:i])) for i in range(len(blocks))]
    sizes = [len(block) for block in blocks]
    fields = {256: width, 257: height, 258: 8 * struct.calcsize(code), 259: 8 if deflate else 1, 277: planes}
    fields |= {262: 2 if planes == 3 else 1, 284: 2 if planes > 1 else 1}
    fields[339] = 3 if code in "fd" else 2 if code.islower() else 1
    fields |= {322: tile, 323: tile, 324: offsets, 325: sizes} if tile else {273: offsets, 278: down, 279: sizes}
    body, entries = b"".join(blocks), []
    for tag, value in sorted((fields | (tags or {})).items()):
        if isinstance(value, str):
            kind, count, data = 2, len(value) + 1, value.encode() + b"\0"
        else:
            numbers = value if isinstance(value, list) else [value]
            kind, letter = (12, "d") if isinstance(numbers[0], float) else (3, "H") if tag == 34735 else (4, "I")
            count, data = len(numbers), struct.pack(f"{order}{len(numbers)}{letter}", *numbers)
        if len(data) > 4:
            body, data = body + data, struct.pack(f"{order}I", 8 + len(body))
        entries.append(struct.pack(f"{order}HHI4s", tag, kind, count, data))
    start = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, 8 + len(body))
    return start + body + struct.pack(f"{order}H", len(entries)) + b"".join(entries) + bytes(4)


def geo_tags(corner, step, keys=None, as_matrix=False):
    """GeoTIFF's tags for a first pixel's corner and a pixel's size, both as (x, y). `keys` may have floats."""
    keys = {1024: 2, 1025: 1, 2048: 4326} | (keys or {})
    reals = [value for _, value in sorted(keys.items()) if isinstance(value, float)]
    directory, used = [1, 1, 0, len(keys)], 0
    for key, value in sorted(keys.items()):
        directory += [key, 34736, 1, used] if isinstance(value, float) else [key, 0, 1, value]
        used += isinstance(value, float)
    place = {33550: [step[0], -step[1], 0], 33922: [0, 0, 0, *corner, 0]}
    if as_matrix:
        place = {34264: [step[0], 0, 0, corner[0], 0, step[1], 0, corner[1], 0, 0, 0, 0, 0, 0, 0, 1]}
    tags = {tag: [float(number) for number in numbers] for tag, numbers in place.items()}
    return tags | {34735: directory} | ({34736: reals} if reals else {})


def jpeg(blocks, channels=1):
    """A baseline JPEG of flat 8 x 8 blocks, from rows of their grey levels, which it holds exactly."""

    def segment(marker, data):
        return bytes([255, marker]) + struct.pack(">H", len(data) + 2) + data

    bits, last = "", 128
    for level in (level for row in blocks for level in row):
        change, last = level - last, level
        size = abs(change).bit_length()
        # Its size in four bits, the change itself, and the end of the block; then neutral colour.
        bits += f"{size:04b}" + (f"{change if change > 0 else change + 2**size - 1:0{size}b}" if size else "") + "0"
        bits += "00000" * (channels - 1)
    bits += "1" * (-len(bits) % 8)
    numbers = range(1, channels + 1)
    frame = struct.pack(">BHHB", 8, 8 * len(blocks), 8 * len(blocks[0]), channels)
    return (
        b"\xff\xd8"
        + segment(0xDB, bytes([0] + [8] * 64))
        + segment(0xC0, frame + b"".join(bytes([n, 0x11, 0]) for n in numbers))
        + segment(0xC4, bytes([0x00, 0, 0, 0, 12] + [0] * 12 + list(range(12))))
        + segment(0xC4, bytes([0x10, 1] + [0] * 15 + [0]))
        + segment(0xDA, bytes([channels]) + b"".join(bytes([n, 0]) for n in numbers) + bytes([0, 63, 0]))
        + int(bits, 2).to_bytes(len(bits) // 8, "big").replace(b"\xff", b"\xff\0")
        + b"\xff\xd9"
    )


def vox(size, voxels):
    """One model with the default palette, from (x, y, z, colour) tuples."""

    def chunk(kind, content, children=b""):
        return kind + struct.pack("<II", len(content), len(children)) + content + children

    points = struct.pack("<I", len(voxels)) + b"".join(map(bytes, voxels))
    model = chunk(b"SIZE", struct.pack("<3I", *size)) + chunk(b"XYZI", points)
    return b"VOX " + struct.pack("<I", 150) + chunk(b"MAIN", b"", model)
