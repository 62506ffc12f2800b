"""The filters and their keywords, as the library describes them."""

from typing import Any

import numpy as np

from . import _native

_PRESET = {
    "name": "preset",
    "type": "text",
    "syntax": "NAME",
    "help": "Start from one of Tally's presets, or one that you have saved.",
}

# The results that are pixels, which come back as arrays and may go to `out`.
PIXEL_RESULTS = ("picture", "maps")


def python_name(name: str) -> str:
    return name.replace("-", "_")


def _further_outputs(name: str, result: str) -> list[dict[str, Any]]:
    """A switch for each array that may join a record. Only a plan lists its outputs."""
    if result in PIXEL_RESULTS:
        return []
    plan = _native.new_plan(name, "device=cpu threads=1", {"image": np.zeros((8, 8), "B")}, 0)
    return [
        {"name": output, "type": "output", "help": "If true, the record holds this array."}
        for output, kind, *_ in _native.plan_outputs(plan, None)
        if kind != result
    ]


class Filter:
    def __init__(self, description: dict[str, Any]) -> None:
        self.name: str = description["name"]
        self.help = f"{description['help']}."
        self.result: str = description["result"]
        options = [*description["options"], *_further_outputs(self.name, self.result), _PRESET]
        self.options = {python_name(option["name"]): option for option in options}


FILTERS = {
    python_name(description["name"]): Filter(description)
    for description in _native.describe_filters()
}
