"""Python values as the words of an options string."""

import numbers
from collections.abc import Iterable, Mapping, Set
from typing import Any


def _text(keyword: str, value: Any, depth: int) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int):
        return int.__repr__(value)
    if isinstance(value, float):
        return float.__repr__(value)
    if type(value) is list or type(value) is tuple:
        return _join(keyword, value, depth)
    if hasattr(value, "tolist") and type(plain := value.tolist()) is not type(value):
        return _text(keyword, plain, depth)
    if isinstance(value, numbers.Real):
        return repr(float(value))
    if not isinstance(value, Iterable) or isinstance(value, Mapping | Set | bytes):
        raise ValueError(
            f"{keyword} must be a number, a string or a list of those, not {type(value).__name__}"
        )
    return _join(keyword, list(value), depth)


def _join(keyword: str, items: list[Any] | tuple[Any, ...], depth: int) -> str:
    if depth == 2:
        raise ValueError(f"{keyword} has more than two dimensions")
    if not items:
        raise ValueError(f"{keyword} is empty")
    return (";" if _is_row(items[0]) else ",").join([_text(keyword, i, depth + 1) for i in items])


def _is_row(item: Any) -> bool:
    return not isinstance(item, str) and isinstance(item, Iterable) and getattr(item, "ndim", 1) > 0


def word(name: str, keyword: str, value: Any) -> str:
    """Quoted, so that no value can pass for a further option."""
    if type(value) is int or type(value) is float:
        return f"{name}={value}"
    text = value if type(value) is str else _text(keyword, value, 0)
    return name + "='" + text.replace("'", r"'\''") + "'"


def is_on(keyword: str, value: Any) -> bool:
    text = _text(keyword, value, 0)
    if text not in ("on", "off", "1", "0"):
        raise ValueError(f"{keyword} must be True or False, not {value!r}")
    return text in ("on", "1")
