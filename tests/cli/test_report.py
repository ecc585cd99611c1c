from tests.cli.running import run
from tests.documents.test_report import two_turns


def test_the_ending_chooses_what_is_made(tmp_path):
    two_turns(game := tmp_path / "game")
    assert run("report", game, "--out", tmp_path / "a.html", "--side", "blue", "--cm").status == 0
    assert ">12.7 cm</text>" in (tmp_path / "a.html").read_text("utf-8")
    assert run("report", game, "--out", tmp_path / "a.csv").status == 0
    assert (tmp_path / "a.csv").read_text("utf-8-sig").startswith("turn,phase,event,unit")


def test_a_mistake_is_named_and_nothing_is_written(tmp_path):
    two_turns(game := tmp_path / "game")
    wrong_side = run("report", game, "--out", tmp_path / "a.html", "--side", "Bleu")
    no_game = run("report", tmp_path / "nothing", "--out", tmp_path / "a.html")
    assert wrong_side.status and "Blue" in wrong_side.err
    assert no_game.status and "no recorded game" in no_game.err
    assert not (tmp_path / "a.html").exists()
