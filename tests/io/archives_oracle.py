"""`write FOLDER` saves the same items with NumPy, SciPy and h5py, and prints the files' names.
`check FOLDER` reads Pinion's copies with them."""

import sys
from pathlib import Path

import h5py
import numpy as np
import scipy.io
import scipy.sparse

TYPES = """bool int8 int16 int32 int64 uint8 uint16 uint32 uint64
           float32 float64 complex64 complex128""".split()
WORDS = ["Zürich", "two words", "007", "{", "日本"]


def arrays():
    generator = np.random.default_rng(1)
    items = {}
    for name in TYPES:
        dtype = np.dtype(name)
        bits = generator.integers(0, 2 if name == "bool" else 120, 24 * dtype.itemsize, np.uint8)
        items[f"cube_{name}"] = bits.view(dtype).reshape(2, 3, 4)
    items["vector"] = np.array([2**62 + 1, -3, 5])
    items["narrow"] = np.float32(2.5)
    items["number"] = np.float64(-0.1)
    items["empty"] = np.zeros((0, 3), np.int16)
    items["large"] = generator.normal(size=(301, 451))
    return items


def sparse():
    real = scipy.sparse.random(7, 5, 0.3, "csc", random_state=1)
    return {"real": real, "turned": real.T * (1 + 2j), "none": scipy.sparse.csc_matrix((2, 3))}


def write(folder):
    items = arrays() | {"version": "1.10", "title": "µ run 7"}
    np.savez(folder / "plain.npz", **items, words=WORDS)
    np.savez_compressed(folder / "packed.npz", **items, words=WORDS)
    inner = {"gain": 2.5, "unit": "mV", "deeper": {"x": np.arange(3.0)}}
    nested = items | {"words": np.array(WORDS, object), "inner": inner, "sparse": sparse()}
    scipy.io.savemat(folder / "plain.mat", nested)
    scipy.io.savemat(folder / "packed.mat", nested, do_compression=True, oned_as="column")
    for name, options in {"plain": {}, "packed": {"compression": "gzip", "shuffle": True}}.items():
        with h5py.File(folder / f"{name}.h5", "w", userblock_size=512 * len(options)) as file:
            for key, value in items.items():
                if options and np.ndim(value) > 0 and key != "cube_bool":
                    swapped = value.astype(value.dtype.newbyteorder())
                    file.create_dataset(key, data=swapped, **options)
                else:
                    file[key] = value
            file["words"] = WORDS
            file["inner/gain"], file["inner/unit"] = 2.5, "mV"
            file["inner/deeper/x"] = np.arange(3.0)
    print(*(f"{name}.{kind}" for name in ("plain", "packed") for kind in ("npz", "mat", "h5")))


def require_same(name, copy, expected):
    copy = np.asarray(copy)
    assert copy.dtype == expected.dtype and copy.shape == expected.shape, (name, copy)
    assert copy.tobytes() == expected.tobytes(), name


def check_npz(path):
    copy = np.load(path)
    assert list(copy)[:len(arrays())] == list(arrays())
    for name, array in arrays().items():
        require_same(name, copy[name], array)
    assert (copy["version"], copy["title"], list(copy["words"])) == ("1.10", "µ run 7", WORDS)


def check_mat(path):
    copy = scipy.io.loadmat(path)
    classes = {name: kind for name, _, kind in scipy.io.whosmat(path)}
    assert classes["cube_bool"] == "logical"
    for name, array in arrays().items():
        array = array.astype(np.uint8) if array.dtype == bool else array
        require_same(name, copy[name], array if array.ndim > 1 else array.reshape(-1, 1))
    copy = scipy.io.loadmat(path, simplify_cells=True)
    assert (copy["version"], copy["title"], list(copy["words"])) == ("1.10", "µ run 7", WORDS)
    inner = copy["inner"]
    assert (inner["gain"], inner["unit"], list(inner["deeper"]["x"])) == (2.5, "mV", [0, 1, 2])
    for name, matrix in sparse().items():
        require_same(name, copy["sparse"][name].toarray(), matrix.toarray())


def check_h5(path):
    with h5py.File(path) as copy:
        for name, array in arrays().items():
            require_same(name, copy[name][()], array)
        assert copy["large"].compression == ("gzip" if "packed" in path.name else None)
        texts = [copy[name].asstr()[()] for name in ("version", "title", "inner/unit")]
        assert texts == ["1.10", "µ run 7", "mV"] and list(copy["words"].asstr()) == WORDS
        assert (copy["inner/gain"][()], list(copy["inner/deeper/x"])) == (2.5, [0, 1, 2])


def check(folder):
    copies = sorted(folder.glob("copy-*"))
    for path in copies:
        {".npz": check_npz, ".mat": check_mat, ".h5": check_h5}[path.suffix](path)
    print(len(copies))


{"write": write, "check": check}[sys.argv[1]](Path(sys.argv[2]))
