"""The filters and their keywords, as the library describes them."""

from typing import Any

from . import _native

_PRESET = {
    "name": "preset",
    "type": "text",
    "syntax": "NAME",
    "help": "Start from one of Tally's presets, or one that you have saved.",
}

# The results that are pixels, which come back as arrays and may go to `out`.
PIXEL_RESULTS = ("picture", "maps", "grey-map", "mask")

# With this keyword, a transform returns a list.
MAX_SHEETS = "max_sheets"


def python_name(name: str) -> str:
    return name.replace("-", "_")


def _further_outputs(description: dict[str, Any]) -> list[dict[str, Any]]:
    """A switch for each array that may join a record."""
    names = [] if description["result"] in PIXEL_RESULTS else description["further-outputs"]
    return [
        {"name": name, "type": "output", "help": "If true, the record holds this array."}
        for name in names
    ]


class Filter:
    def __init__(self, description: dict[str, Any]) -> None:
        self.name: str = description["name"]
        self.help = f"{description['help']}."
        self.result: str = description["result"]
        options = [*description["options"], *_further_outputs(description), _PRESET]
        self.options = {python_name(option["name"]): option for option in options}


FILTERS = {
    python_name(description["name"]): Filter(description)
    for description in _native.describe_filters()
}
