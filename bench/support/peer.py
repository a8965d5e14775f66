"""What the peers' side of a row is written with."""

import importlib
from dataclasses import dataclass
from typing import Any, Callable

import numpy as np


@dataclass
class Case:
    """The work to time, and a check that raises if the work's result is wrong."""

    run: Callable[[], Any]
    check: Callable[[Any], None]


class Library:
    """A library of arrays on the host. `xp` is its namespace of NumPy's functions."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.xp: Any = np

    @property
    def ndimage(self) -> Any:
        """Its namespace of the functions of scipy.ndimage."""
        return importlib.import_module("scipy.ndimage")

    def uniform(self, shape: tuple[int, ...], dtype: str) -> Any:
        return np.random.default_rng().random(shape, dtype=np.dtype(dtype))

    def noise(self, shape: tuple[int, ...], dtype: str) -> Any:
        """Uniform from 0 to full scale, in any type of image."""
        if np.dtype(dtype).kind == "f":
            return self.uniform(shape, dtype)
        return (self.uniform(shape, "float32") * (np.iinfo(dtype).max + 1)).astype(dtype)

    def to_host(self, array: Any) -> Any:
        return np.asarray(array)

    def compile(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return function

    def drain(self) -> None:
        """Waits for the device."""

    def release(self) -> None:
        """Gives pooled memory back."""

    def peak_memory(self, run: Callable[[], Any]) -> int | None:
        """The most bytes that its arrays hold on the device during a run."""
        return None

    def sample(self, array: Any) -> Any:
        """About 60 evenly spaced elements, the last among them, as float64 on the host."""
        elements = array.reshape(-1)
        count = elements.shape[0]
        step = count // 61 | 1
        return self.to_host(elements[(count - 1) % step::step]).astype(np.float64)


class CuPy(Library):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.xp = importlib.import_module("cupy")
        # Several times faster than the functions of cupy.random, once it is set up.
        self.generator = self.xp.random.default_rng()

    @property
    def ndimage(self) -> Any:
        return importlib.import_module("cupyx.scipy.ndimage")

    def uniform(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.generator.random(shape, dtype=np.dtype(dtype))

    def to_host(self, array: Any) -> Any:
        return self.xp.asnumpy(array)

    def drain(self) -> None:
        self.xp.cuda.runtime.deviceSynchronize()

    def release(self) -> None:
        self.xp.fft.config.get_plan_cache().clear()
        self.xp.get_default_memory_pool().free_all_blocks()

    def peak_memory(self, run: Callable[[], Any]) -> int | None:
        pool = self.xp.get_default_memory_pool()
        used = [pool.used_bytes()]

        def allocate(size: int) -> Any:
            block = pool.malloc(size)
            used.append(pool.used_bytes())
            return block

        with self.xp.cuda.using_allocator(allocate):
            run()
        return int(max(used))


class Torch(Library):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.xp = importlib.import_module("torch")

    def uniform(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.xp.rand(shape, dtype=getattr(self.xp, dtype), device="cuda")

    def to_host(self, array: Any) -> Any:
        return array.cpu().numpy()

    def drain(self) -> None:
        self.xp.cuda.synchronize()

    def release(self) -> None:
        self.xp.cuda.empty_cache()


class TorchCompile(Torch):
    def compile(self, function: Callable[..., Any]) -> Callable[..., Any]:
        compiled: Callable[..., Any] = self.xp.compile(function, dynamic=False)
        return compiled


def open_library(name: str) -> Library:
    """NPP works on CuPy's arrays, and any other peer, such as scipy or opencv, on NumPy's."""
    kinds: dict[str, type[Library]] = {
        "cupy": CuPy,
        "npp": CuPy,
        "torch": Torch,
        "torch.compile": TorchCompile,
    }
    return kinds.get(name, Library)(name)


def expect(expected: Any, actual: Any, tolerance: float = 0) -> None:
    """Compares on the host, relative to each expected value or to 1, whichever is larger."""
    want, got = np.asarray(expected), np.asarray(actual)
    if want.size == 0 or want.shape != got.shape:
        raise ValueError(f"wrong result: expected shape {want.shape} but got {got.shape}")
    right = np.abs(got - want) <= tolerance * np.maximum(1, np.abs(want))
    if not np.all(right):
        at = np.argmin(right)
        raise ValueError(f"wrong result: expected {want.flat[at]} but got {got.flat[at]}")
