from collections.abc import Sequence
from typing import Any, Protocol, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

class DeviceArray(Protocol):
    """An array of PyTorch or CuPy. Its results are of its own kind."""

    def __dlpack__(self, *args: Any, **kwargs: Any) -> Any: ...

class _ToArray(Protocol):
    def __array__(self) -> Any: ...

class _Interfaced(Protocol):
    @property
    def __array_interface__(self) -> Any: ...

Array = TypeVar("Array", bound=DeviceArray)
NumPyArray: TypeAlias = NDArray[Any]
HostImage: TypeAlias = _ToArray | _Interfaced | Sequence[Sequence[float | Sequence[float]]]
Image: TypeAlias = DeviceArray | HostImage
Record: TypeAlias = dict[str, Any]

Integer: TypeAlias = SupportsIndex
Real: TypeAlias = float | np.floating[Any] | np.integer[Any]
Switch: TypeAlias = bool | np.bool_
Text: TypeAlias = str | Real | Sequence[str | Real | Sequence[Real]] | DeviceArray
