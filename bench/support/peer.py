"""What the peers' side of a row is written with."""

import importlib
import itertools
import os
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

    def loop(self, count: int, step: Callable[[Any, Any], Any], state: Any) -> Any:
        """Repeats `state = step(i, state)`, for i from 0."""
        for i in range(count):
            state = step(i, state)
        return state

    def store(self, array: Any, index: Any, value: Any) -> Any:
        """Gives the array after `array[index] = value`."""
        array[index] = value
        return array

    def update(self, array: Any, mask: Any, function: Callable[..., Any], *operands: Any) -> Any:
        """Gives the array after `array[mask] = function(operand[mask], ...)`."""
        return self.store(array, mask, function(*(operand[mask] for operand in operands)))

    def masked_mean(self, array: Any, mask: Any) -> Any:
        return array[mask].mean()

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


class Jax(Library):
    """It cannot compile a selection whose size depends on the data, so masks become `where`."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        # Or else it takes three quarters of the GPU's memory, which the other sides need.
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
        self.jax: Any = importlib.import_module("jax")
        self.jax.config.update("jax_enable_x64", True)
        self.xp = self.jax.numpy
        self.seeds = itertools.count()

    def uniform(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.jax.random.uniform(self.jax.random.key(next(self.seeds)), shape, dtype)

    def compile(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """The compiled function waits for its result, since JAX cannot wait for a device."""
        compiled = self.jax.jit(function)
        return lambda *arguments: self.jax.block_until_ready(compiled(*arguments))

    def loop(self, count: int, step: Callable[[Any, Any], Any], state: Any) -> Any:
        return self.jax.lax.fori_loop(0, count, step, state)

    def store(self, array: Any, index: Any, value: Any) -> Any:
        return array.at[index].set(value)

    def update(self, array: Any, mask: Any, function: Callable[..., Any], *operands: Any) -> Any:
        return self.xp.where(mask, function(*operands), array)

    def masked_mean(self, array: Any, mask: Any) -> Any:
        return array.mean(where=mask)


class Numba(Library):
    """It compiles Python's own loops over NumPy's arrays."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.numba: Any = importlib.import_module("numba")

    def compile(self, function: Callable[..., Any]) -> Callable[..., Any]:
        compiled: Callable[..., Any] = self.numba.njit(function)
        return compiled


def open_library(name: str) -> Library:
    """NPP works on CuPy's arrays, and any other peer, such as scipy or opencv, on NumPy's."""
    kinds: dict[str, type[Library]] = {
        "cupy": CuPy,
        "jax": Jax,
        "npp": CuPy,
        "numba": Numba,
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
