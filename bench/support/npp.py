"""NVIDIA's NPP on CuPy's arrays, through ctypes.

Each operation allocates what it needs, and gives a function that runs it and returns the result.
All take one channel, and repeat the nearest pixel beyond the border.
"""

import ctypes
import functools
import os
from typing import Any, Callable

import cupy

Operation = Callable[[], Any]
REPLICATE_BORDER = 2


class Pair(ctypes.Structure):
    """NppiSize and NppiPoint."""

    _fields_ = [("x", ctypes.c_int), ("y", ctypes.c_int)]


class StreamContext(ctypes.Structure):
    _fields_ = [
        ("stream", ctypes.c_void_p),
        ("device", ctypes.c_int),
        ("multiprocessors", ctypes.c_int),
        ("threads_per_multiprocessor", ctypes.c_int),
        ("threads_per_block", ctypes.c_int),
        ("shared_memory_per_block", ctypes.c_size_t),
        ("capability_major", ctypes.c_int),
        ("capability_minor", ctypes.c_int),
        ("stream_flags", ctypes.c_uint),
        ("reserved", ctypes.c_int),
    ]


@functools.cache
def context() -> StreamContext:
    device = cupy.cuda.Device()
    names = [
        "MultiProcessorCount",
        "MaxThreadsPerMultiProcessor",
        "MaxThreadsPerBlock",
        "MaxSharedMemoryPerBlock",
    ]
    capability = divmod(int(device.compute_capability), 10)
    return StreamContext(None, device.id, *(device.attributes[name] for name in names), *capability)


def bind(library: str, name: str, *arguments: Any) -> Callable[[], None]:
    folder = os.path.join(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "lib64")
    ctypes.CDLL(os.path.join(folder, "libnppc.so"), ctypes.RTLD_GLOBAL)
    function = getattr(ctypes.CDLL(os.path.join(folder, f"libnpp{library}.so")), f"nppi{name}_Ctx")
    words = [
        ctypes.c_void_p(word.data.ptr) if isinstance(word, cupy.ndarray) else word
        for word in arguments
    ]

    def call() -> None:
        if status := function(*words, context()):
            raise RuntimeError(f"nppi{name} gave status {status}")

    # The arrays must outlive their pointers.
    setattr(call, "arguments", arguments)
    return call


def extent(image: Any) -> Pair:
    return Pair(image.shape[1], image.shape[0])


def bordered(library: str, name: str, image: Any, *options: Any) -> tuple[Callable[[], None], Any]:
    """One of the filters that take a border, and its result."""
    result = cupy.empty_like(image)
    source = [image, image.strides[0], extent(image), Pair(0, 0)]
    target = [result, result.strides[0], extent(image)]
    return bind(library, name, *source, *target, *options, REPLICATE_BORDER), result


def in_turn(result: Any, *calls: Callable[[], None]) -> Operation:
    def run() -> Any:
        for call in calls:
            call()
        return result

    return run


def histogram(image: Any) -> Operation:
    """Of uint8."""
    size = ctypes.c_size_t()
    bind("ist", "HistogramEvenGetBufferSize_8u_C1R", extent(image), 257, ctypes.byref(size))()
    counts, scratch = cupy.empty(256, "int32"), cupy.empty(size.value, "uint8")
    source = [image, image.strides[0], extent(image)]
    call = bind("ist", "HistogramEven_8u_C1R", *source, counts, 257, 0, 256, scratch)
    return in_turn(counts, call)


def correlate(image: Any, weights: Any) -> Operation:
    """Of float32, with odd extents. NPP takes the weights in reverse."""
    cells = cupy.ascontiguousarray(cupy.asarray(weights, "float32")[::-1, ::-1])
    centre = Pair(cells.shape[1] // 2, cells.shape[0] // 2)
    call, result = bordered("if", "FilterBorder_32f_C1R", image, cells, extent(cells), centre)
    return in_turn(result, call)


def gaussian(image: Any, sigma: float) -> Operation:
    """Of float32, as a pass along the rows and one along the columns."""
    radius = int(4 * sigma + 0.5)
    curve = cupy.exp(-0.5 * (cupy.arange(-radius, radius + 1) / sigma) ** 2)
    taps = [(curve / curve.sum()).astype("float32"), 2 * radius + 1, radius]
    along_rows, middle = bordered("if", "FilterRowBorder_32f_C1R", image, *taps)
    along_columns, result = bordered("if", "FilterColumnBorder_32f_C1R", middle, *taps)
    return in_turn(result, along_rows, along_columns)


def erode(image: Any, size: int) -> Operation:
    """Of uint8, by a square. A large one goes as a row and then a column."""
    if size == 3:
        call, result = bordered("im", "Erode3x3Border_8u_C1R", image)
        return in_turn(result, call)
    name = "FilterMinBorder_8u_C1R"
    along_rows, middle = bordered("if", name, image, Pair(size, 1), Pair(size // 2, 0))
    along_columns, result = bordered("if", name, middle, Pair(1, size), Pair(0, size // 2))
    return in_turn(result, along_rows, along_columns)


def median(image: Any, size: int) -> Operation:
    """Of uint8, in a square."""
    window, needed = Pair(size, size), ctypes.c_uint32()
    query = [extent(image), window, ctypes.byref(needed), REPLICATE_BORDER]
    bind("if", "FilterMedianBorderGetBufferSize_8u_C1R", *query)()
    options = [window, Pair(size // 2, size // 2), cupy.empty(max(needed.value, 1), "uint8")]
    call, result = bordered("if", "FilterMedianBorder_8u_C1R", image, *options)
    return in_turn(result, call)
