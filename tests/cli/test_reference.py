"""The man page, shell completion and translations."""

import re
import subprocess

import pytest
from programs import BUILD, TOP, environment, german, run


def test_the_man_page_has_every_flag():
    page = run("--man-page").stdout.decode().replace("\\-", "-")
    for name in run("--complete").stdout.decode().split()[:-1]:
        flags = set(
            re.findall(r"^ +(?:-., )?(--[a-z-]+)", run(name, "--help").stdout.decode(), re.M)
        )
        assert len(flags) > 10 and not [
            flag for flag in flags - {"--help"} if f"&{flag}" not in page
        ]


@pytest.mark.parametrize(
    "words, expected",
    [
        ("l", "lines lens-blur"),
        ("warp --fo", "--focus --focus-at --format"),
        ("splat --shape st", "star streak"),
        ("splat --shape = g", "gaussian"),
        ("texture --compression d", "deflate"),
        ("lens-blur --preset m", "miniature"),
        ("lens-blur --depth d", ""),
        ("lens-blur photo.png b", ""),
    ],
)
def test_completion(words, expected):
    run("--version")
    script = f'''. "$0"; COMP_WORDS=(tally {words}); COMP_CWORD={len(words.split())}; _tally "$1"; echo "${{COMPREPLY[*]}}"'''
    command = ["bash", "-c", script, TOP / "packaging" / "tally.bash", BUILD / "tally"]
    assert subprocess.check_output(command, env=environment(), text=True).strip() == expected


def test_messages_are_translated_and_names_are_not(tmp_path):
    locale = german(tmp_path)
    for language, words in [
        ("de", "keiner dieser Werte"),
        ("fr", "l’une de ces valeurs"),
        ("es", "uno de estos"),
    ]:
        message = run("splat", "--shape=x", status=2, env={**locale, "LANGUAGE": language}).stderr
        assert words in message and "shape" in message and "disc, gaussian" in message
