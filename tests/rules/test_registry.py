import pytest

from tabletop_ar.problems import Problem
from tabletop_ar.rules import registry
from tabletop_ar.rules.lightning_war import LightningWar
from tabletop_ar.rules.registry import DEFAULT_SYSTEM, catalogue, is_rules_file, load_rules


def mistakes(*arguments):
    with pytest.raises(Problem) as caught:
        load_rules(*arguments)
    return caught.value.lines


def test_names_come_in_any_order_and_letter_case():
    rules = load_rules(["Rangefinding", "Lightning War", "AIR_RECON"], {"Lightning-War": {"Contact": "1 cm"}})
    assert [system.name for system in rules.systems] == ["lightning-war", "rangefinding", "air-recon"]
    assert rules.base.options["contact"] == pytest.approx(1 / 2.54)


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["lightening-war"], 'Did you mean "lightning-war"?'),
        (["air-recon"], "no base system"),
        ([], "no base system"),
        (["lightning-war", "line-of-sight"], "Keep one"),
        (["ours.toml"], "empty or missing"),
    ],
)
def test_a_wrong_list_of_systems_says_what_to_do(names, words):
    (line,) = mistakes(names)
    assert words in line


def test_every_wrong_option_is_reported_at_once():
    wrong = {"contcat": 1, "woods_depth": "deep", "blocked_by": "hil", "phases": "Move, Fire"}
    lines = mistakes(["lightning-war"], {"lightning-war": wrong, "lightning": {}})
    assert [line.split(":")[0] for line in lines] == [
        *(f"options.lightning-war.{key}" for key in wrong),
        "options.lightning",
    ]
    assert 'Did you mean "contact"?' in lines[0]


def test_a_records_copy_of_the_tables_is_used_in_place_of_the_shipped_ones():
    old = LightningWar.source_text.replace("contact = 0.25", "contact = 0.5")
    base = load_rules(["lightning-war"], rules_text=old).base
    assert (base.options["contact"], base.source_text) == (0.5, old)


def test_a_path_is_told_from_a_name():
    assert all(map(is_rules_file, ["ours.toml", "OURS.TOML", "club/ours", "C:\\club\\ours"]))
    assert not is_rules_file("lightning-war")


def test_the_catalogue_starts_with_the_default():
    assert catalogue()[0].name == DEFAULT_SYSTEM
    assert {listing.name for listing in catalogue() if not listing.base} == {"air-recon", "rangefinding"}


def test_a_package_adds_a_system_through_an_entry_point(tmp_path, monkeypatch, request):
    (tmp_path / "visiting_rules.py").write_text(
        "from tabletop_ar.rules.line_of_sight import LineOfSight\n"
        "class Fog(LineOfSight):\n    name, title = 'fog', 'Fog of war'\n"
    )
    (metadata := tmp_path / "visiting_rules-1.0.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: club-rules\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(
        "[tabletop_ar.rules]\nfog = visiting_rules:Fog\nbroken = visiting_rules:Gone\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    registry._added.cache_clear()
    request.addfinalizer(registry._added.cache_clear)

    assert load_rules(["fog"]).base.title == "Fog of war"
    assert catalogue()[-1].name == "fog"
    assert "did not load" in mistakes(["broken"])[0]
