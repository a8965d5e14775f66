"""`write FOLDER` saves arrays with NumPy. `check FOLDER` compares Pinion's copies with them."""

import sys
from pathlib import Path

import numpy as np

TYPES = """bool int8 int16 int32 int64 uint8 uint16 uint32 uint64
           float32 float64 complex64 complex128""".split()


def arrays():
    generator = np.random.default_rng(1)
    for name in TYPES:
        dtype = np.dtype(name)
        bits = generator.integers(0, 2 if name == "bool" else 256, 24 * dtype.itemsize, np.uint8)
        array = bits.view(dtype).reshape(2, 3, 4)
        yield name, array
        yield f"{name}-swapped", array.byteswap().view(dtype.newbyteorder())
        yield f"{name}-fortran", np.asfortranarray(array)
    yield "half", np.arange(65536, dtype=np.uint16).view(np.float16)
    yield "scalar", np.array(2.5, np.float32)
    yield "empty", np.zeros((0, 3), np.int16)
    yield "column", np.arange(3.0).reshape(3, 1)
    yield "deep", np.arange(4).reshape((1,) * 14 + (2, 2))


def write(folder):
    for index, (name, array) in enumerate(arrays()):
        with open(folder / f"{name}.npy", "wb") as file:
            np.lib.format.write_array(file, array, version=(index % 3 + 1, 0))
        print(name)


def check(folder):
    same = 0
    for name, array in arrays():
        copy = np.load(folder / f"{name}.copy.npy")
        dtype = np.float32 if name == "half" else array.dtype.newbyteorder("=")
        assert copy.dtype == dtype, name
        assert np.array_equal(copy, array, equal_nan=True), name
        same += 1
    print(same)


{"write": write, "check": check}[sys.argv[1]](Path(sys.argv[2]))
