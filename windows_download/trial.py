r"""Tries each command of an unzipped download, on Windows or under Wine. Run it with the download's Python:

    DOWNLOAD\python\python.exe CLONE\windows_download\trial.py

Every file that it makes has spaces and letters from three alphabets in its path.
"""

import contextlib
import json
import math
import os
import shutil
import ssl
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import pillow_heif
from PIL import Image

import tabletop_ar

PROGRAM = Path(sys.executable).parent.parent / "tabletop-ar-console.exe"
SAMPLES = Path(tabletop_ar.__file__).with_name("samples")
PHOTOGRAPHED = Path(__file__).resolve().parent.parent / "sample_images" / "overhead-1080p"
GAME = "Jörg's игра 表"


def run(*arguments: str | Path, status: int = 0) -> str:
    """What a command prints, or with a status other than 0, what it complains of."""
    ran = subprocess.run(
        [PROGRAM, *arguments], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
    )
    assert ran.returncode == status, f"{arguments} ended with {ran.returncode}: {ran.stderr}"
    return ran.stderr if status else ran.stdout


@contextlib.contextmanager
def serving(*arguments: str | Path) -> Iterator[Any]:
    """Start a command that listens, give its first line of JSON, and kill it afterwards."""
    command = [PROGRAM, *arguments, "--host", "127.0.0.1", "--json"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            yield json.loads(server.stdout.readline())
        finally:
            server.kill()


def fetch(address: str) -> bytes:
    """Get a page from the program, whose certificate is self-signed."""
    trusting = urllib.request.HTTPSHandler(context=ssl._create_unverified_context())
    with urllib.request.build_opener(urllib.request.ProxyHandler({}), trusting).open(address) as answer:
        return bytes(answer.read())


def try_demo() -> None:
    run("demo", "--out", f"{GAME}.png")
    with Image.open(f"{GAME}.png") as picture:
        assert picture.width >= 1280


def try_analyse() -> None:
    pillow_heif.register_heif_opener()
    shutil.copyfile(PHOTOGRAPHED / "photo.jpg", f"{GAME}.jpg")
    with Image.open(f"{GAME}.jpg") as photo:
        photo.save(f"{GAME}.heic", quality=90, enc_params={"preset": "ultrafast"})
    truth = json.loads((PHOTOGRAPHED / "truth.json").read_bytes())["units"]
    for name in (f"{GAME}.jpg", f"{GAME}.heic"):
        found = json.loads(run("analyse", PHOTOGRAPHED / "scenario.toml", name, "--json"))["units"]
        places = {unit["name"]: (unit["x"], unit["y"]) for unit in found}
        assert all(math.dist(places[unit["name"]], (unit["x"], unit["y"])) < 0.1 for unit in truth)


def try_track() -> None:
    shutil.copyfile(SAMPLES / "demo.mp4", f"{GAME}.mp4")
    lines = run("track", SAMPLES / "demo.toml", f"{GAME}.mp4", "--record", f"{GAME} tracked", "--json")
    *changes, last = map(json.loads, lines.splitlines())
    with av.open(f"{GAME}.mp4") as video:
        assert last["frames"] == sum(1 for packet in video.demux(video=0) if packet.size)
    assert len(changes) > 3 and changes[0]["units"]


def try_set_up() -> None:
    run("print", SAMPLES / "demo.toml", "--out", f"{GAME}.pdf")
    run("plan", "--camera", "C920", "--drawing", f"{GAME} plan.pdf")
    for name in (f"{GAME}.pdf", f"{GAME} plan.pdf"):
        assert Path(name).read_bytes().startswith(b"%PDF")
    assert json.loads(run("check", PHOTOGRAPHED / "scenario.toml", PHOTOGRAPHED / "photo.jpg", "--json"))
    assert "lightning-war" in run("rules")
    run("cameras")


def try_a_recorded_game() -> None:
    run("new", SAMPLES / "line-of-sight.toml", GAME)
    run("act", GAME, "move", "unit=Knight", "to=21,30")
    run("act", GAME, "note", f'text="{GAME}" & 100%')
    units = json.loads(run("replay", GAME, "--json"))["units"]
    assert [(unit["x"], unit["y"]) for unit in units if unit["name"] == "Knight"] == [(21, 30)]
    assert GAME in run("new", SAMPLES / "line-of-sight.toml", GAME, status=1)


def try_reports() -> None:
    for kind in ("html", "csv", "mp4"):
        run("report", GAME, "--out", f"{GAME} report.{kind}")
    assert "игра 表" in Path(f"{GAME} report.html").read_text(encoding="utf-8")
    assert "Knight" in Path(f"{GAME} report.csv").read_text(encoding="utf-8")
    with av.open(f"{GAME} report.mp4") as video:
        assert next(video.decode(video=0)).width > 0
    with Path(f"{GAME} report.csv").open(encoding="utf-8"):  # as when a spreadsheet has it open
        assert "Close any program" in run("report", GAME, "--out", f"{GAME} report.csv", status=1)


def try_serve() -> None:
    with serving("serve", GAME, "--port", "0") as links:
        assert b"player/main.js" in fetch(links["url"])
        assert b"<svg" in fetch(f"{links['url']}/icon.svg")
        assert "another program is recording" in run("act", GAME, "next-phase", status=1)
    assert json.loads(run("act", GAME, "next-phase", "--json"))["accepted"]  # the kill left no lock


def try_a_phone_as_camera() -> None:
    with serving("track", SAMPLES / "demo.toml", "phone") as invitation:
        assert b"tabletop-ar camera" in fetch(invitation["open"])


def main() -> None:
    """Make each trial above in turn, stopping at the first that fails."""
    with tempfile.TemporaryDirectory(prefix=GAME) as folder, contextlib.chdir(folder):
        os.environ["TABLETOP_AR_HOME"] = str(Path(folder, "home"))
        for name, trial in list(globals().items()):
            if name.startswith("try_"):
                trial()
                print(f"{name}: passed", flush=True)


if __name__ == "__main__":
    main()
