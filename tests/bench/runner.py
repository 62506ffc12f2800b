"""Runs the built programs for every part of the benchmark."""

import importlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import photographs
from findings import Timing
from photographs import Photograph

MIN_VOTES = 400

# Their peers' thresholds are set for the synthetic picture, in which 7% of the pixels are edges.
SYNTHETIC = ("H180", "Canny")


class Skipped(Exception):
    """A peer or device is absent."""


class Inputs(NamedTuple):
    """A workload's arrays, and the options that are left beside its maps."""

    image: Any
    maps: dict[str, Any]
    options: dict[str, str]
    description: str


def module(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise Skipped(f"Python has no {name}") from error


@dataclass
class Bench:
    """tests/bench/bench checks each result that it times."""

    program: Path
    folder: Path
    wanted: list[str]
    plug_ins: list[Path]
    photos: Path | None
    side: int | None  # of every picture, in a trial
    failed: bool = False
    prepared: dict[str, Photograph] = field(default_factory=dict)

    @cached_property
    def workloads(self) -> dict[str, Timing]:
        return {each["workload"]: each for each in self.records([self.program, "--list"])}

    def chosen(self, *workloads: str) -> list[str]:
        return [name for name in workloads if name in (self.wanted or workloads)]

    def stock(self) -> list[str]:
        """Every filter's defaults and stock presets."""
        names = [
            name
            for name, workload in self.workloads.items()
            if name.partition(":")[0] == workload["filter"]
        ]
        return self.chosen(*names)

    def command(self) -> Path:
        tally = self.program.parents[2] / "tally"
        if not tally.exists():
            raise Skipped("The tally command is not built")
        return tally

    def photograph(self, subject: str) -> Photograph:
        if subject not in self.prepared:
            self.prepared[subject] = photographs.prepare(subject, self.photos, self.folder)
        return self.prepared[subject]

    def photograph_for(self, name: str) -> Photograph | None:
        if name.startswith(SYNTHETIC):
            return None
        usual = photographs.SUBJECTS.get(self.workloads[name.split()[0]]["filter"], "photo")
        return self.photograph(photographs.SUBJECTS.get(name, usual))

    def by_photograph(self, names: Iterable[str]) -> dict[Photograph | None, list[str]]:
        groups: dict[Photograph | None, list[str]] = {}
        for name in names:
            groups.setdefault(self.photograph_for(name), []).append(name)
        return groups

    def records(self, command: Sequence[str | Path], **variables: str) -> Iterator[Timing]:
        """Each as it is printed. A program that fails is reported, and the benchmark goes on."""
        with tempfile.TemporaryFile("w+") as errors:
            with subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                env=os.environ | variables,
            ) as process:
                yield from (json.loads(line) for line in process.stdout or [])
            errors.seek(0)
            message = errors.read().strip()
        if "no CUDA device" in message:
            raise Skipped(message.partition(": ")[2])
        if process.returncode:
            self.failed = True
            print(f"FAILED with status {process.returncode}: {message}", file=sys.stderr)

    def time(
        self, names: Iterable[str], *flags: str, under: Sequence[str] = (), **variables: str
    ) -> Iterator[Timing]:
        """In one process for each photograph."""
        for photograph, group in self.by_photograph(names).items():
            command = [*under, str(self.program), *flags, *group]
            command += [f"--photo={photograph.ppm}"] if photograph else []
            command += [f"--side={self.side}"] if self.side else []
            for timing in self.records(command, **variables):
                width, height, content = timing["width"], timing["height"], timing["input"]
                timing["description"] = (
                    photograph.at_size(width, height)
                    if photograph and content == "photograph"
                    else f"synthetic {content}, {width}×{height}"
                )
                yield timing

    def time_one(self, name: str, *flags: str) -> Timing:
        (timing,) = self.time([name], *flags)
        return timing

    def inputs_of(self, name: str, *flags: str) -> Inputs:
        numpy, file = module("numpy"), self.folder / "samples"
        saved = self.time_one(name, f"--save-input={file}", *flags)
        kind = "float32" if "float" in saved["samples"] else "uint8"
        image = numpy.fromfile(file, kind).reshape(saved["height"], saved["width"], -1)
        maps, options = {}, {}
        for word in self.workloads[name]["options"].split():
            option, value = word.split("=")
            if size := saved.get(f"map {value}"):
                width, height = map(int, size.split())
                data = numpy.fromfile(f"{file}.{value}", "uint8")
                kind = "float32" if len(data) == 4 * width * height else "uint16"
                maps[option] = data.view(kind).reshape(height, width)
            else:
                options[option] = value
        return Inputs(image, maps, options, saved["description"])
