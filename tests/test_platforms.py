"""What differs on Windows and macOS, against stand-ins for their system calls."""

import contextlib
import os
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
import wakepy

from tabletop_ar.live.awake import StayAwake
from tabletop_ar.problems import Problem
from tabletop_ar.whole_file import flush_folder, whole_file
from tests.vision.tracking.rig import wait_for


def test_on_a_mac_files_and_folders_are_flushed_past_the_drives_cache(monkeypatch, tmp_path):
    calls = []
    fcntl = SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda handle, command: calls.append(command))
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    monkeypatch.setattr(sys, "platform", "darwin")
    with whole_file(tmp_path / "game.toml") as draft:
        draft.write_text("name = 'Game'")
    assert calls == [51]
    flush_folder(tmp_path)
    assert calls == [51] * (1 if os.name == "nt" else 2)  # Windows cannot open a folder


@pytest.mark.parametrize(("refusals", "left"), [(2, "new"), (99, "old")])
def test_on_windows_a_save_waits_for_a_scanner_but_not_for_ever(monkeypatch, tmp_path, refusals, left):
    (path := tmp_path / "game.toml").write_text("old")
    pauses = []

    def replace(draft, target):
        if len(pauses) < refusals:
            raise PermissionError(13, "Access is denied")
        os.replace(draft, target)  # noqa: PTH105

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr("tabletop_ar.whole_file.time", SimpleNamespace(sleep=pauses.append))
    monkeypatch.setattr(sys, "platform", "win32")
    refused = pytest.raises(Problem, match="Close any program") if left == "old" else contextlib.nullcontext()
    with refused, whole_file(path) as draft:
        draft.write_text("new")
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, left)]
    assert sum(pauses) < 1


def test_the_tag_library_loads_when_nothing_else_has_been_imported():
    program = "from tabletop_ar.vision.readers.apriltag_library import c_library; c_library().tag36h11_create"
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(("screen", "mode"), [(True, "presenting"), (False, "running")])
def test_the_computer_is_kept_awake_until_the_game_is_closed(monkeypatch, screen, mode):
    threads = []

    @contextlib.contextmanager
    def hold(on_fail):
        threads.append(threading.get_ident())
        yield
        threads.append(threading.get_ident())

    monkeypatch.setattr(wakepy.keep, mode, hold)
    with StayAwake(screen):
        wait_for(lambda: threads)
        assert len(threads) == 1
    wait_for(lambda: len(threads) == 2)
    assert threads[0] == threads[1]
