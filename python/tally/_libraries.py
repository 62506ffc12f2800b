"""What differs between NumPy, PyTorch and CuPy. The last two are never imported here: whoever
has one of their arrays has done that."""

import sys
from typing import Any

import numpy as np

# In the order of tally.h's TallyType.
TYPES = ("uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64")

# DLPack's numbers for streams.
ALREADY_IN_ORDER = -1
DEFAULT_STREAM = 1

# NumPy takes microseconds to spell a name, or to read one.
NUMPY_TYPE_NAMES = {np.dtype(name): name for name in TYPES}
_NUMPY_TYPES = {name: np.dtype(name) for name in TYPES}


class Library:
    """The arrays of one library on one device. This base is NumPy."""

    def stream(self) -> int:
        """The caller's current CUDA stream."""
        return 0

    def type_name(self, array: Any) -> str:
        return NUMPY_TYPE_NAMES.get(array.dtype) or str(array.dtype.name)

    def empty(self, shape: tuple[int, ...], type_name: str) -> Any:
        return np.empty(shape, _NUMPY_TYPES[type_name])

    def convert(self, array: Any, type_name: str) -> Any:
        return array.astype(type_name)

    def white_where_set(self, array: Any) -> Any:
        return (array != 0) * np.uint8(255)

    def extremes(self, array: Any) -> tuple[int, int]:
        return int(array.min()), int(array.max())

    def bands_last(self, planes: Any) -> Any:
        return planes.transpose(1, 2, 0)

    def export(self, array: Any, stream: int) -> Any:
        """A buffer or a DLPack capsule, whose samples are ready for work on `stream`."""
        return array


class CuPy(Library):
    def __init__(self, cupy: Any, device: Any) -> None:
        self.cupy = cupy
        self.gpu = device.id

    def current(self) -> Any:
        # A Device remembers the one before it, so threads cannot share one.
        return self.cupy.cuda.Device(self.gpu)

    def stream(self) -> int:
        with self.current():
            return int(self.cupy.cuda.get_current_stream().ptr)

    def empty(self, shape: tuple[int, ...], type_name: str) -> Any:
        with self.current():
            return self.cupy.empty(shape, type_name)

    def convert(self, array: Any, type_name: str) -> Any:
        with self.current():
            return array.astype(type_name)

    def white_where_set(self, array: Any) -> Any:
        with self.current():
            return super().white_where_set(array)

    def extremes(self, array: Any) -> tuple[int, int]:
        with self.current():
            return super().extremes(array)

    def export(self, array: Any, stream: int) -> Any:
        with self.current():
            in_order = stream == self.cupy.cuda.get_current_stream().ptr
            return array.__dlpack__(
                stream=ALREADY_IN_ORDER if in_order else stream or DEFAULT_STREAM
            )


class Torch(Library):
    """Tensors on the host."""

    def __init__(self, torch: Any, device: Any) -> None:
        self.torch = torch
        self.device = device

    def type_name(self, array: Any) -> str:
        return str(array.dtype).removeprefix("torch.")

    def empty(self, shape: tuple[int, ...], type_name: str) -> Any:
        return self.torch.empty(shape, dtype=getattr(self.torch, type_name), device=self.device)

    def convert(self, array: Any, type_name: str) -> Any:
        return array.to(getattr(self.torch, type_name))

    def white_where_set(self, array: Any) -> Any:
        return array.to(self.torch.bool).to(self.torch.uint8) * 255

    def extremes(self, array: Any) -> tuple[int, int]:
        # There is no min or max for uint64. Doubles are exact far beyond any label.
        return super().extremes(array.to(self.torch.float64))

    def bands_last(self, planes: Any) -> Any:
        return planes.permute(1, 2, 0)

    def export(self, array: Any, stream: int) -> Any:
        return array.__dlpack__()


class TorchOnGpu(Torch):
    def stream(self) -> int:
        return int(self.torch.cuda.current_stream(self.device).cuda_stream)

    def export(self, array: Any, stream: int) -> Any:
        if stream == self.stream():
            # With nothing to wait for, this way saves tens of microseconds.
            return self.torch.to_dlpack(array)
        # PyTorch exports only from its current device.
        with self.torch.cuda.device(self.device.index):
            return array.__dlpack__(stream=stream or DEFAULT_STREAM)


NUMPY = Library()


def _library_of_tensor(name: str, torch: Any, tensor: Any) -> Library:
    if tensor.requires_grad:
        raise ValueError(f"{name} requires grad, and Tally has no gradients. Pass {name}.detach()")
    if tensor.layout != torch.strided:
        raise ValueError(f"{name} is not a dense tensor. Pass {name}.to_dense()")
    device = tensor.device
    if device.type not in ("cpu", "cuda"):
        raise ValueError(f"{name} is on {device}, not on the host or a CUDA device")
    return (Torch if device.type == "cpu" else TorchOnGpu)(torch, device)


def library_of(name: str, array: Any) -> Library | None:
    """None for anything but an array of one of the three."""
    if isinstance(array, np.ndarray):
        return NUMPY
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and isinstance(array, torch.Tensor):
        return _library_of_tensor(name, torch, array)
    if cupy and isinstance(array, cupy.ndarray):
        return CuPy(cupy, array.device)
    return None
