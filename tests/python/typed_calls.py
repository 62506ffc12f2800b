"""Never run: mypy checks it against the stubs. An ignore that is not needed is an error, so each
one shows that a bad call is rejected."""

from typing import Any, assert_type

import numpy as np
import tally
from numpy.typing import NDArray


class Tensor:
    def __dlpack__(self, stream: int | None = None) -> Any: ...


def good(image: NDArray[np.uint8], tensor: Tensor) -> None:
    features = ["contrast", "entropy"]
    assert_type(tally.texture(image, window=15, features=features), dict[str, NDArray[Any]])
    assert_type(tally.texture(tensor, window=np.int64(5), range=(0, 9.5)), dict[str, Tensor])
    assert_type(tally.cooccurrence(image, features="all", threads="auto"), dict[str, Any])
    assert_type(tally.cooccurrence(image, labels=image), list[dict[str, Any]])
    assert_type(tally.lines(image, accumulator=True, edges="dark"), dict[str, Any])
    assert_type(tally.straighten(image, preset="scan"), tuple[NDArray[Any], dict[str, Any]])
    assert_type(tally.straighten(tensor, max_sheets=2), list[tuple[Tensor, dict[str, Any]]])
    assert_type(tally.straighten(tensor), tuple[Tensor, dict[str, Any]])
    assert_type(tally.lens_blur(tensor, depth=image, radius=25, out=tensor), Tensor)
    assert_type(tally.splat([[0, 1], [2, 3]], weights=[[1, 2], [3, 4]]), NDArray[Any])
    assert_type(tally.warp(image, depth=image, shift=(4, 0), flow=None), NDArray[Any])
    assert_type(tally.Plan("splat", image, radius=3).needs((0, 0, 8, 8))[0], int)


def bad(image: NDArray[np.uint8]) -> None:
    tally.texture(image, windw=15)  # type: ignore[call-overload]
    tally.texture(image, window=1.5)  # type: ignore[call-overload]
    tally.texture(image, 15)  # type: ignore[call-overload]
    tally.texture("photo.png")  # type: ignore[arg-type]
    tally.splat(image, shape="square")  # type: ignore[call-overload]
    tally.splat(image, radius="auto")  # type: ignore[call-overload]
    tally.lines(image, refine="perhaps")  # type: ignore[arg-type]
    tally.lines(image, out=image)  # type: ignore[call-arg]
    tally.blur(image)  # type: ignore[attr-defined]
