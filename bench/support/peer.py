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

    def uniform(self, shape: tuple[int, ...], dtype: str) -> Any:
        return np.random.default_rng().random(shape, dtype=np.dtype(dtype))

    def to_host(self, array: Any) -> Any:
        return np.asarray(array)

    def compile(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return function

    def drain(self) -> None:
        """Waits for the device."""

    def release(self) -> None:
        """Gives pooled memory back."""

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

    def uniform(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.generator.random(shape, dtype=np.dtype(dtype))

    def to_host(self, array: Any) -> Any:
        return self.xp.asnumpy(array)

    def drain(self) -> None:
        self.xp.cuda.runtime.deviceSynchronize()

    def release(self) -> None:
        self.xp.get_default_memory_pool().free_all_blocks()


class TorchCompile(Library):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.xp = importlib.import_module("torch")

    def uniform(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.xp.rand(shape, dtype=getattr(self.xp, dtype), device="cuda")

    def to_host(self, array: Any) -> Any:
        return array.cpu().numpy()

    def compile(self, function: Callable[..., Any]) -> Callable[..., Any]:
        compiled: Callable[..., Any] = self.xp.compile(function, dynamic=False)
        return compiled

    def drain(self) -> None:
        self.xp.cuda.synchronize()

    def release(self) -> None:
        self.xp.cuda.empty_cache()


def open_library(name: str) -> Library:
    """Any other peer, such as scipy, works on NumPy's arrays."""
    kinds: dict[str, type[Library]] = {"cupy": CuPy, "torch.compile": TorchCompile}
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
