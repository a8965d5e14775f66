"""Writes TIFF files into a folder, each with the array that it should decode to in NAME.npy."""

import struct
import sys
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

FOLDER = Path(sys.argv[1])
RANDOM = np.random.default_rng(1)
TYPES = """int8 int16 int32 int64 uint8 uint16 uint32 uint64
           float32 float64 complex64 complex128""".split()


def noise(dtype, *shape):
    dtype = np.dtype(dtype)
    return np.frombuffer(RANDOM.bytes(int(np.prod(shape)) * dtype.itemsize), dtype).reshape(shape)


def expect(name, array, channels=0):
    np.save(FOLDER / f"{name}.npy", array)
    print(name, channels)


def case(name, stored, expected=None, channels=0, photometric="minisblack", **options):
    tifffile.imwrite(FOLDER / name, stored, photometric=photometric, **options)
    expect(name, stored if expected is None else expected, channels)


def packed(name, bits, values, expected, sample_format=1):
    """tifffile packs odd widths only with an optional module."""
    text = ["".join(format(int(v) % 2**bits, f"0{bits}b") for v in row) for row in values]
    rows = [row + "0" * (-len(row) % 8) for row in text]
    pixels = b"".join(int(row, 2).to_bytes(len(row) // 8, "big") for row in rows)
    tags = {256: values.shape[1], 257: values.shape[0], 258: bits, 262: 1, 273: 200,
            279: len(pixels), 339: sample_format}
    entries = b"".join(struct.pack(">HHIHxx", tag, 3, 1, value) for tag, value in tags.items())
    head = b"MM\0*" + struct.pack(">IH", 8, len(tags)) + entries
    (FOLDER / name).write_bytes(head.ljust(200, b"\0") + pixels)
    expect(name, expected)


for dtype in TYPES:
    image = noise(dtype, 37, 21, 3)
    planes = np.moveaxis(image, 2, 0)
    case(f"{dtype}-strips", image[..., 0], rowsperstrip=5, byteorder=">")
    case(f"{dtype}-tiles", image, None, 3, "rgb", tile=(16, 16), compression="zlib", bigtiff=True)
    case(f"{dtype}-planes", planes, image, 3, "rgb", planarconfig="separate", rowsperstrip=7)

for bits, dtype in [(10, "uint16"), (12, "uint16"), (24, "uint32"), (33, "uint64")]:
    values = noise(dtype, 3, 5) >> np.dtype(dtype).type(8 * np.dtype(dtype).itemsize - bits)
    packed(f"bits-{bits}", bits, values, values)
for bits in range(1, 8):
    values = noise("uint8", 3, 11) >> 8 - bits
    packed(f"bits-{bits}", bits, values, np.rint(values * 255.0 / (2**bits - 1)).astype("uint8"))
values = noise("int16", 3, 5) >> 4
packed("bits-12-signed", 12, values, values, sample_format=2)

halves = np.linspace(-60000, 60000, 35).astype("float16").reshape(5, 7)
case("half", halves, halves.astype("float32"))
case("one-pixel", noise("uint8", 1, 1))
case("one-long-strip", noise("uint16", 300, 101), rowsperstrip=300)
case("five-channels", noise("uint16", 4, 6, 5), None, 5, planarconfig="contig")
case("stack-of-three-columns", noise("uint8", 4, 5, 3))
case("stack-of-tiles", noise("uint8", 3, 20, 40, 3), None, 3, "rgb", tile=(16, 32))
case("imagej-one-directory", noise("uint16", 4, 5, 6), imagej=True, truncate=True,
     metadata={"axes": "ZYX"})
case("imagej-lookup-table", noise("uint8", 2, 5, 6), photometric="palette", imagej=True,
     colormap=noise("uint16", 3, 256), metadata={"axes": "ZYX"})
case("imagej-inverting-table", noise("uint8", 5, 6), photometric="miniswhite", metadata=None,
     description="ImageJ=1.54f\n")

grey = noise("uint16", 5, 7)
case("white-is-zero", grey, 65535 - grey, photometric="miniswhite")
for dtype in ["uint8", "uint16"]:
    indices, colours = noise(dtype, 5, 7), noise("uint8", 3, np.iinfo(dtype).max + 1)
    case(f"palette-{dtype}", indices, colours.T[indices], 3, "palette",
         colormap=colours.astype("uint16") * 257)

inks = noise("uint8", 5, 7, 4)
light = 255.0 - inks
case("cmyk", inks, np.rint(light[..., :3] * light[..., 3:] / 255).astype("uint8"), 3, "separated")
case("premultiplied", np.uint8([[[10, 20, 51, 51], [0, 0, 0, 0]]]),
     np.uint8([[[50, 100, 255, 51], [0, 0, 0, 0]]]), 4, "rgb", extrasamples=["assocalpha"])

image, colour = noise("uint8", 20, 37), noise("uint8", 33, 65, 3)
turns = [Image.FLIP_LEFT_RIGHT, Image.ROTATE_180, Image.FLIP_TOP_BOTTOM, Image.TRANSPOSE,
         Image.ROTATE_270, Image.TRANSVERSE, Image.ROTATE_90]
for code, turn in enumerate(turns, 2):
    upright = np.asarray(Image.fromarray(image).transpose(turn))
    tag = [(274, "H", 1, code, False)]
    case(f"orientation-{code}", image, upright, tile=(16, 16), extratags=tag)
    case(f"orientation-{code}-rgb", colour, np.array(Image.fromarray(colour).transpose(turn)), 3,
         "rgb", extratags=tag)
    case(f"orientation-{code}-stack", np.stack([image, ~image]), np.stack([upright, ~upright]),
         extratags=tag)

with tifffile.TiffWriter(FOLDER / "preview") as file:
    file.write(image[::4, ::4], subfiletype=1)
    file.write(image)
expect("preview", image)

with tifffile.TiffWriter(FOLDER / "unequal") as file:
    file.write(np.uint8([[1, 2]]))
    file.write(np.int16([[3], [4]]))
tifffile.imwrite(FOLDER / "lab", noise("uint8", 2, 2, 3), photometric="cielab")
