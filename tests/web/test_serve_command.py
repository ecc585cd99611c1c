"""The `serve` command, run as a user would run it."""

import json
import subprocess
import sys
import time

from tabletop_ar.game.session import Session
from tests.cli.running import run
from tests.game.games import ambush
from tests.web.phones import Phone


def test_serve_gives_each_side_its_own_game_and_records_its_orders(tmp_path):
    game = tmp_path / "game"
    Session.start(ambush(), game).close()
    words = ["serve", game, "--host", "127.0.0.1", "--port", "0", "--json"]
    with subprocess.Popen([sys.executable, "-m", "tabletop_ar", *words], stdout=subprocess.PIPE) as serving:
        try:
            links = json.loads(serving.stdout.readline())
            assert list(links["seats"]) == ["Red", "Blue"]
            red, blue, television = (Phone(links["url"]) for _ in range(3))
            assert red.join(links["seats"]["Red"]).status == 200
            assert json.loads(serving.stdout.readline())["seats"]["Red"] != links["seats"]["Red"]
            assert blue.join(links["seats"]["Blue"]).status == television.join(links["public"]).status == 200
            answer = blue.act("move", unit="Gun", to=[52, 12]).json
            assert (answer["accepted"], answer["turn"]) == (True, 1)
            assert (blue.units()["Gun"]["x"], blue.units()["Gun"]["y"]) == (52, 12)
            assert set(red.units()) == set(television.units()) == {"Tank", "Foe"}
            assert red.act("ready").json["phase"] == "Orders" and blue.act("ready").json["accepted"]
            deadline = time.monotonic() + 60
            while red.ask("/api/view").json["phase"] != "Movement":  # with no referee, ready ends a phase
                assert time.monotonic() < deadline
                time.sleep(0.1)
            seen = red.ask("/api/view").json
        finally:
            serving.terminate()
    assert serving.returncode == (1 if sys.platform == "win32" else 0)
    replayed = run("replay", game, "--side", "Red", "--json").json
    assert {key: seen[key] for key in replayed} == replayed


def test_serve_names_a_folder_that_holds_no_game(tmp_path):
    result = run("serve", tmp_path, "--host", "127.0.0.1", "--port", "0")
    assert result.status == 1 and "no recorded game is there" in result.err
