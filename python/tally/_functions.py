"""Makes each filter's function, with its signature and docstring."""

import textwrap
from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

from ._arrays import STACK
from ._filters import PIXEL_RESULTS, Filter, python_name
from ._plan import Plan

_RETURNS = {
    "picture": "An array like the image.",
    "maps": "A dict of 2-D float32 arrays, by band name.",
    "grey-map": "A 2-D uint16 array.",
    "mask": "A 2-D uint8 array.",
    "matrices": "The report's fields as a dict, or with labels or pages a list of those.",
    "shapes": "The report's fields as a dict, with any further arrays that were asked for.",
    "transform": "The moved image, and the report's fields as a dict. "
    "With max_sheets, a list of such pairs.",
}
_OUT = {
    "picture": "An array to hold the result, of its shape and type.",
    "maps": "A float32 array of (maps, rows, columns) to hold the result.",
    "grey-map": "A 2-D uint16 array to hold the result.",
    "mask": "A 2-D uint8 array to hold the result.",
}


def _number(value: float) -> str:
    return f"{value:.15g}"


def _explain(option: dict[str, Any]) -> str:
    sentences = [option["help"]]
    if option["type"] in ("integer", "real"):
        sentences.append(f"From {_number(option['minimum'])} to {_number(option['maximum'])}.")
    elif option["type"] in ("choice", "choices"):
        sentences.append(f"Values: {', '.join(choice['name'] for choice in option['choices'])}.")
    if option.get("default") not in (None, ""):
        sentences.append(f"Default: {option['default']}.")
    return " ".join(sentences)


def docstring(filter: Filter) -> str:
    entries = {"image": "An array of (rows, columns) or (rows, columns, bands)."}
    if STACK in filter.options:
        entries["image"] += f" If {STACK} is given, slices come before the rows."
    entries |= {keyword: _explain(option) for keyword, option in filter.options.items()}
    if filter.result in PIXEL_RESULTS:
        entries["out"] = _OUT[filter.result]
    indents: dict[str, Any] = {"initial_indent": "    ", "subsequent_indent": "        "}
    arguments = [
        textwrap.fill(f"{keyword}: {text}", 92, break_on_hyphens=False, **indents)
        for keyword, text in entries.items()
    ]
    return "\n".join(
        [filter.help, "", "Args:", *arguments, "", "Returns:", f"    {_RETURNS[filter.result]}"]
    )


def _signature(filter: Filter) -> Signature:
    keywords = [*filter.options, "out"] if filter.result in PIXEL_RESULTS else filter.options
    return Signature(
        [
            Parameter("image", Parameter.POSITIONAL_OR_KEYWORD),
            *(Parameter(keyword, Parameter.KEYWORD_ONLY, default=None) for keyword in keywords),
        ]
    )


def make_function(filter: Filter) -> Callable[..., Any]:
    name = python_name(filter.name)

    def function(image: Any, *, out: Any = None, **options: Any) -> Any:
        return Plan(name, image, **options)._run(None, out)

    # With these, pickle finds it, which multiprocessing needs.
    function.__module__ = "tally"
    function.__name__ = function.__qualname__ = name
    function.__doc__ = docstring(filter)
    function.__signature__ = _signature(filter)  # type: ignore[attr-defined]
    return function
