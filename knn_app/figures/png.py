"""Writing a palette PNG (ISO/IEC 15948). Pillow would do it, but has no build for the browser."""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_DEPTH, _INDEXED = 8, 3


def palette_png(pixels: NDArray[np.uint8], colours: bytes, opacities: bytes) -> bytes:
    """Each pixel is the number of a colour (three bytes) and of its opacity (one)."""
    height, width = pixels.shape
    lines = np.zeros((height, 1 + width), np.uint8)  # each starts with its filter, 0 for none
    lines[:, 1:] = pixels
    # Regions are long runs of one colour, and looking for runs alone is quickest.
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    chunks = {
        b"IHDR": struct.pack(">IIBBxxx", width, height, _DEPTH, _INDEXED),
        b"PLTE": colours,
        b"tRNS": opacities,
        b"IDAT": packer.compress(lines.data) + packer.flush(),
        b"IEND": b"",
    }
    return _SIGNATURE + b"".join(
        struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
        for name, body in chunks.items()
    )
