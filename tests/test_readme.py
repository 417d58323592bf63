from support.manual import README, REPOSITORY


def test_the_readme_shows_the_headline_table():
    table = (REPOSITORY / "results/headline/table3.md").read_text(encoding="utf-8")
    assert table in README.read_text(encoding="utf-8"), "paste it in after `make headline`"
