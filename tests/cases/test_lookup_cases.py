"""A word gets its own vector, whatever the language and the vocabulary's spelling."""

import csv
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from lexprobe.spaces.pretrained.build import build_pretrained
from lexprobe.spaces.space import Space
from lexprobe.study.vectors import VectorsSettings

TRAIN = ("train", "corpus.txt", "--model", "ppmi", "--set", "dim=2", "--set", "min_count=1")


def write_vectors(entries):
    values = np.random.default_rng(1).normal(size=(len(entries), 3))
    rows = (" ".join([entry, *map(str, row)]) for entry, row in zip(entries, values, strict=True))
    Path("vectors.txt").write_text("\n".join([f"{len(entries)} 3", *rows, ""]), "utf-8")


def write_norms(words):
    rows = (f"{word},{1 + at / 2}" for at, word in enumerate(words))
    Path("norms.csv").write_text("\n".join(["word,valence", *rows, ""]), "utf-8")


def as_json(done):
    assert done.status == 0, done.err
    return json.loads(done.out)


def predicted(done):
    assert done.status == 0, done.err
    return {
        row["word"]: (row["entry"], row["rated"] == "true")
        for row in csv.DictReader(done.out.splitlines())
    }


def advice(done):
    """The `--set` options of a message, as a shell would read them."""
    options = re.findall(r"`(--set [^`]+)`", done.err)
    assert options, done.err
    return shlex.split(" ".join(options))


def test_of_two_spellings_the_one_taken_is_reported_and_a_setting_takes_the_other(lexprobe, case):
    case("german-capitals")
    command = ("predict", "both.txt", "norms.csv", "Arm", "arm")
    done = lexprobe(*command)
    assert predicted(done) == {"Arm": ("Arm", True), "arm": ("arm", False)}
    assert "ARM as 'Arm' (not 'arm')" in done.err
    other = predicted(lexprobe(*command, *advice(done)))
    assert other == {"Arm": ("Arm", False), "arm": ("arm", True)}


def test_probe_records_each_entry(lexprobe, case):
    case("german-capitals")
    for _ in range(2):
        summary = as_json(lexprobe("probe", "nouns-only.txt", "norms.csv", "--json", "--out", "o"))
    assert (summary["n_words"], summary["entries"]["WEG"]) == (12, "Weg")
    assert Path("o/entries.csv").read_text().splitlines()[:2] == ["word,entry", "ARM,Arm"]


RUSSIAN = [
    "роза",
    "вера",
    "надежда",
    "любовь",
    "лев",
    "орёл",
    "мороз",
    "волк",
    "соловей",
    "лилия",
    "заря",
    "слава",
]


@pytest.mark.parametrize("style", [str.upper, str.title])
def test_russian_in_capitals_gets_the_common_word_and_not_the_name(lexprobe, style):
    write_vectors([*map(str.title, RUSSIAN), *RUSSIAN])
    write_norms(map(style, RUSSIAN))
    done = lexprobe("probe", "vectors.txt", "norms.csv", "--json")
    assert [*as_json(done)["entries"].values()] == RUSSIAN
    names = as_json(lexprobe("probe", "vectors.txt", "norms.csv", "--json", *advice(done)))
    assert names["entries"].get(style("роза"), style("роза")) == "Роза"


def test_a_list_to_rate_is_read_as_a_table_is_but_a_typed_word_as_typed(lexprobe):
    write_vectors([*map(str.title, RUSSIAN), *RUSSIAN])
    write_norms(RUSSIAN[2:])
    Path("list.txt").write_text("РОЗА\nВЕРА\n", "utf-8")
    found = predicted(
        lexprobe("predict", "vectors.txt", "norms.csv", "Роза", "--words", "list.txt")
    )
    assert [entry for entry, _ in found.values()] == ["Роза", "роза", "вера"]


def test_a_turkish_space_knows_the_dotless_i(lexprobe, case):
    case("turkish-capitals")
    assert lexprobe(*TRAIN, "--set", "language=tr", "--out", "OUT").status == 0
    found = predicted(lexprobe("predict", "OUT", "small.csv", "kır", "kir"))
    assert found == {"kır": ("kır", True), "kir": ("kir", False)}


@pytest.mark.parametrize("language", [("--set", "language=tr"), ()])
def test_a_turkish_file_knows_the_dotless_i(lexprobe, case, language):
    case("turkish-capitals")
    done = lexprobe("predict", "vectors.txt", "norms.csv", "kır", "kir", "İnek", *language)
    assert predicted(done) == {"kır": ("kır", True), "kir": ("kir", False), "İnek": ("inek", False)}


def test_every_command_takes_the_language_of_an_azerbaijani_file(lexprobe):
    words = ["qız", "ışıq", "balıq", "qapı", "yağış", "ildırım"]
    write_vectors([*words, *(word.replace("ı", "i") for word in words)])
    capitals = [word.replace("i", "İ").upper() for word in words]
    write_norms(capitals)
    pairs = (f"{capitals[0]},{word},{at}\n" for at, word in enumerate(capitals[1:]))
    Path("pairs.csv").write_text("word1,word2,score\n" + "".join(pairs), "utf-8")
    language = ("--set", "language=az")
    summary = as_json(lexprobe("probe", "vectors.txt", "norms.csv", "--json", *language))
    assert [*summary["entries"].values()] == words
    near = [lexprobe("neighbours", "vectors.txt", w, *language).out for w in ("QIZ", "qız", "qiz")]
    assert near[0] == near[1] != near[2]
    Path("lower.csv").write_text(
        "word1,word2,score\n" + "".join(f"qız,{w},{at}\n" for at, w in enumerate(words[1:])),
        "utf-8",
    )
    rows = as_json(
        lexprobe("evaluate", "vectors.txt", "pairs.csv", "lower.csv", "--json", *language)
    )
    assert [row["score"] for row in rows[:2]] == [row["score"] for row in rows[2:]]


@pytest.mark.parametrize("vectors", ["vectors.txt", "without-it.txt"])
@pytest.mark.parametrize(
    "other", [{}, {"电脑": "מחשב", "软件": "תוכנה", "网络": "רשת", "桌子": "שולחן"}]
)
def test_an_acronym_among_words_without_capitals_keeps_its_own(lexprobe, case, vectors, other):
    case("acronym-among-chinese")
    for file in map(Path, (vectors, "pairs.csv")):
        text = file.read_text("utf-8")
        file.write_text(re.sub(r"\w+", lambda word: other.get(word[0], word[0]), text), "utf-8")
    row = as_json(lexprobe("evaluate", vectors, "pairs.csv", "--json"))[0]
    assert (row["score"], row["n_used"], row["n_total"]) == (pytest.approx(1), 7, 7)


def test_invisible_and_typographic_marks_lose_no_word(lexprobe, case):
    case("invisible-marks")
    assert as_json(lexprobe("probe", "vectors.txt", "norms.csv", "--json"))["n_words"] == 15
    row = as_json(lexprobe("evaluate", "vectors.txt", "pairs.csv", "--json"))[0]
    assert (row["n_used"], row["n_total"]) == (12, 12)


def test_french_marks_lose_no_word_whichever_side_has_them(lexprobe):
    entries = ["aujourd\u2019hui", "prud'homme", "pomme_de_terre", "arc-en-ciel", "maison", "eau"]
    write_vectors(entries)
    rated = ["aujourd'hui", "prud\u2019homme", "pomme\u202fde\u00a0terre", "arc\u2011en\u2011ciel"]
    write_norms([*rated, "mai\u00adson", "\u200beau"])
    summary = as_json(lexprobe("probe", "vectors.txt", "norms.csv", "--json"))
    assert (summary["n_words"], summary["missing"]) == (6, [])


@pytest.mark.parametrize(
    ("vectors", "entry"), [("numberbatch-style.txt", "/c/en/cat"), ("pos-style.txt", "cat_NOUN")]
)
def test_the_message_shows_entries_and_the_setting_that_finds_them(lexprobe, case, vectors, entry):
    case("prefixed-or-tagged-vocabulary")
    done = lexprobe("probe", vectors, "norms.csv")
    assert done.status != 0
    assert repr(entry) in done.err
    assert "min_count" not in done.err
    found = lexprobe("probe", vectors, "norms.csv", "--json", *advice(done))
    assert as_json(found)["n_words"] == 12
    refused = lexprobe("neighbours", vectors, "cat")
    assert lexprobe("neighbours", vectors, "cat", *advice(refused)).out.count("\n") == 10


@pytest.mark.parametrize("pattern", ["{}_S", "/c/ru/{}", "ru:{}|NOUN"])
def test_the_setting_is_also_named_when_a_few_russian_words_are_found(lexprobe, pattern):
    write_vectors([*map(pattern.format, RUSSIAN), *RUSSIAN[:5]])
    write_norms(RUSSIAN)
    done = lexprobe("probe", "vectors.txt", "norms.csv")
    assert "Only 5 of the 12 words" in done.err
    found = lexprobe("probe", "vectors.txt", "norms.csv", "--json", *advice(done))
    assert as_json(found)["n_words"] == 12


def test_a_prefix_leaves_out_the_entries_of_other_languages(lexprobe):
    write_vectors(["/c/fr/chat", "/c/fr/chien", "/c/en/chat", "/c/en/dog"])
    done = lexprobe("neighbours", "vectors.txt", "chat", "--set", "entry_prefix=/c/fr/")
    assert [line.split("\t")[0] for line in done.out.splitlines()] == ["chien"]


def test_tags_that_both_sides_have_are_kept(lexprobe, case):
    case("prefixed-or-tagged-vocabulary")
    row = as_json(lexprobe("evaluate", "dash-n.txt", "tagged-pairs.csv", "--json"))[0]
    assert (row["n_used"], row["n_total"]) == (11, 11)


def test_a_word_with_two_tags_and_one_vector_is_held_out_as_one_word(lexprobe):
    random = np.random.default_rng(1)
    words = [f"w{first}{second}" for first in "abcdef" for second in "abcdefgh"]
    write_vectors(words)
    pairs = [(one, other) for one in words[:20] for other in random.choice(words[20:], 8, False)]
    rows = [(*pair, random.choice(["mero", "event"])) for pair in pairs]
    scores = []
    for tags in ({"mero": "", "event": ""}, {"mero": "-n", "event": "-v"}):
        lines = (f"{one}{tags['mero']},{other}{tags[kind]},{kind}\n" for one, other, kind in rows)
        Path("items.csv").write_text("concept,relatum,relation\n" + "".join(lines))
        scores.append(as_json(lexprobe("evaluate", "vectors.txt", "items.csv", "--json")))
    assert scores[0] == scores[1]


def test_a_combined_space_gives_each_part_the_entry_that_it_gets_alone(tmp_path):
    parts = {"cased": ["essen", "Essen", "Brot"], "lower": ["brot", "essen"]}
    for name, words in parts.items():
        Space(words, np.eye(len(words), dtype="f4")).save(tmp_path / name)
    settings = VectorsSettings(combine=tuple(parts), words="all")
    folders = [tmp_path / name for name in parts]
    both = build_pretrained(settings, [], tmp_path / "both", parts=folders, threads=1)
    found = {word: both.vectors[both.rows[word]].tolist() for word in both.words}
    assert found == {"essen": [1, 0, 0, 0, 1], "Essen": [0, 1, 0, 0, 1], "Brot": [0, 0, 1, 1, 0]}
