"""Shared fixtures, and TAP output for automake."""

import os
import shutil

import pytest


def pytest_addoption(parser):
    parser.addoption("--tap", action="store_true", help="print TAP")


class Tap:
    def __init__(self):
        self.count = 0

    def line(self, report):
        self.count += 1
        name = report.nodeid.split("::")[-1].replace("#", " ")
        skip = f" # SKIP {report.longrepr[2].removeprefix('Skipped: ')}" if report.skipped else ""
        print(f"\n{'not ok' if report.failed else 'ok'} {self.count} {name}{skip}")

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.line(report)

    def pytest_collectreport(self, report):
        if not report.passed:
            self.line(report)

    def pytest_unconfigure(self):
        print(f"1..{self.count}")


def pytest_configure(config):
    if config.getoption("--tap"):
        config.pluginmanager.register(Tap())


def pytest_runtest_setup(item):
    if item.get_closest_marker("thorough") and not os.environ.get("TALLY_THOROUGH"):
        pytest.skip("make release-check runs this")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def two_pictures(in_scratch_folder):
    from programs import photo, write_png

    write_png("a.png", photo())
    write_png("b.png", photo(30, 30))


@pytest.fixture(scope="session", params=[3, 2], ids=["GIMP 3", "GIMP 2.10"])
def gimp(request, tmp_path_factory):
    from gimp_runner import Gimp

    return Gimp(request.param, tmp_path_factory.mktemp("profile"))


@pytest.fixture
def screen(gimp):
    from screens import virtual_screen

    if not shutil.which("Xvfb") or not shutil.which("xdotool"):
        pytest.skip("Xvfb or xdotool is not installed")
    with virtual_screen() as opened:
        yield opened
