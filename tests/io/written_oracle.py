"""Reads the images in a folder with Pillow and tifffile, and compares each with its NAME.npy."""

import logging
import sys
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image, ImageSequence

# A newer tifffile remarks that a vector is stored as a column, and reads it as one.
logging.getLogger("tifffile").setLevel(logging.CRITICAL)


def read(path):
    # tifffile needs an optional module for these schemes, and Pillow has no 16-bit colour.
    if path.suffix == ".tif" and path.stem not in ("lzw", "zstd"):
        return tifffile.imread(path)
    with Image.open(path) as image:
        pages = [np.asarray(page.convert("L") if page.mode == "1" else page)
                 for page in ImageSequence.Iterator(image)]
    return pages[0] if len(pages) == 1 else np.stack(pages)


def agrees(path, expected):
    found = read(path)
    if expected.ndim == 1:
        found = found.ravel()
    if found.shape != expected.shape:
        return False
    if path.suffix == ".jpg":
        return np.abs(found - expected.astype(float)).mean() < 2
    # Pillow widens 16 bits.
    same_type = found.dtype == expected.dtype or path.suffix != ".tif"
    return same_type and np.array_equal(found, expected)


sources = sorted(Path(sys.argv[1]).glob("*.npy"))
print(len(sources), *[s.stem for s in sources if not agrees(s.with_suffix(""), np.load(s))])
