"""`write FOLDER` saves recordings, each with its samples as NAME.npy, and prints their names.
`check FOLDER` reads Pinion's files, and compares them with NAME.npy."""

import sys
import warnings
from pathlib import Path

import numpy as np
import scipy.io.wavfile
import soundfile


def scaled(samples):
    if samples.dtype.kind == "f":
        return samples.astype(float)
    full = 2.0 ** (8 * samples.itemsize - 1)
    return samples / full - (samples.dtype == np.uint8)


def write(folder):
    generator = np.random.default_rng(1)
    expected = {}
    for name in "uint8", "int16", "int32", "float32", "float64":
        dtype = np.dtype(name)
        if dtype.kind == "f":
            samples = generator.normal(size=(9001, 3)).astype(dtype)
        else:
            samples = generator.integers(0, 256, (9001, dtype.itemsize), np.uint8).view(dtype)[:, 0]
        scipy.io.wavfile.write(folder / f"{name}.wav", 44100, samples)
        expected[f"{name}.wav"] = scaled(samples)
    levels = generator.integers(-2**23, 2**23, (9001, 2), np.int32) << 8
    for name, kind in {"a.flac": "FLAC", "b.wav": "WAVEX", "c.wav": "RF64"}.items():
        soundfile.write(folder / name, levels, 44100, "PCM_24", format=kind)
        expected[name] = scaled(levels)
    for name, samples in expected.items():
        np.save(folder / f"{name}.npy", samples)
    print(*expected)


def check(folder):
    warnings.filterwarnings("ignore", "Chunk .* not understood")
    paths = [path.with_suffix("") for path in folder.glob("ours-*.npy")]
    for path in paths:
        if path.suffix == ".wav":
            rate, samples = scipy.io.wavfile.read(path)
        else:
            samples, rate = soundfile.read(path)
        assert rate == 44100 and np.array_equal(scaled(samples), np.load(f"{path}.npy")), path
    print(len(paths))


{"write": write, "check": check}[sys.argv[1]](Path(sys.argv[2]))
