import json

import jsonschema
import pytest
import yaml
from support.studies import REPOSITORY

from lexprobe.runtime.errors import UserError
from lexprobe.study.reference import generated_files
from lexprobe.study.study import Study, load_study, read_study
from lexprobe.workflow.install import init_study, workflow_command

CORPUS = "corpora: {a: {path: a.txt}}\n"
STUDY_FILES = [REPOSITORY / "config.yaml", *sorted(REPOSITORY.glob("configs/*.yaml"))]


@pytest.fixture
def read(tmp_path):
    def read_text(text, **changes):
        path = tmp_path / "mine.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_study([path], changes)

    return read_text


def test_what_is_left_out_is_the_papers(read):
    study = read(CORPUS)
    assert study.name == "mine"
    assert [model.kind for model in study.models.values()] == ["sgns", "glove", "count"]
    assert {(model.dim, model.window) for model in study.models.values()} == {(300, 10)}
    assert [learner.kind for learner in study.learners.values()] == ["mlp", "linear"]
    assert study.ratings["binder"].dataset == "binder"


def test_numbers_are_numbers_and_words_stay_words(read):
    study = read("""
name: 007
corpora:
  no: {path: 2010, language: no, lowercase: no, keep: [no, on, 007, null, 1e5], max_tokens: null}
models:
  on: &small {kind: sgns, subsample: 1e-5, dim: 010}
  null: {<<: *small, dim: 20}
""")
    corpus = study.corpora["no"]
    assert (study.name, corpus.path, corpus.language) == ("007", ["2010"], "no")
    assert (corpus.lowercase, corpus.max_tokens) == (False, None)
    assert corpus.keep == ["no", "on", "007", "null", "1e5"]
    assert {name: model.dim for name, model in study.models.items()} == {"on": 10, "null": 20}
    assert study.models["null"].subsample == 1e-5


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(read, encoding):
    assert list(read("corpora:\r\n  é: {path: a}\r\n".encode(encoding)).corpora) == ["é"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("modles: {}", "unknown key 'modles'. Did you mean 'models'"),
        ("models: {sgns: {kind: sgns, windw: 2}}", "models.sgns: unknown key 'windw'.*'window'"),
        ("models: {m: {kind: glov}}", "models.m: unknown kind 'glov'. Did you mean 'glove'"),
        ("learners: {m: {hidden: 3}}", "learners.m: 'kind' is missing.*mlp"),
        ("predict: {p: {learner: {kind: mlp, hiden: 3}}}", "predict.p.learner: .*'hidden'"),
        ("analysis: {bootstrap: -1}", "analysis.bootstrap: .* 0, but it is '-1'"),
        ("models: {m: {kind: sgns, learning_rate: nan}}", "learning_rate: .*finite"),
        ("seeds: [1, x]", "seeds.1: .*integer"),
        ("seeds: [1, 1]", "each seed once"),
        (f"seeds: {list(range(1000))}", "6,000 cells .* limit is 5,000"),
        ("name: a\nname: b", "'name' is given twice.*\n.*line 3"),
        ("models: {m: {kind: sgns}, M: {kind: sgns}}", "'m' and 'M' are one folder"),
        ("models: {}", "has no space"),
        ("learners: {}", "learners: give at least one"),
        ("ratings: {scores.csv: {path: a}}", "Drop the .csv"),
        ("vectors: {v: {combine: [a/sgns, a/glov]}}", "no 'a/glov'. Did you mean 'a/glove'"),
        ("vectors: {v: {combine: [w, a/sgns]}, w: {combine: [v, a/sgns]}}", "made of itself"),
        ("vectors: {v: {encoder: e, corpus: b}}", "vectors.v.corpus: the study has no 'b'"),
        ("predict: {p: {ratings: bindr}}", "predict.p.ratings: .*Did you mean 'binder'"),
        ("name: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("name: [a", "not valid YAML"),
        pytest.param("name: " + "[" * 3000, "not valid YAML", id="deep"),
    ],
)
def test_a_mistake_is_named(read, text, message):
    with pytest.raises(UserError, match=f"mine.yaml.*{message}"):
        read(CORPUS + text)


@pytest.mark.parametrize("text", ["", "- a", "words"])
def test_a_file_that_is_no_study(read, text):
    with pytest.raises(UserError, match="is no study"):
        read(text)


@pytest.mark.parametrize(
    "name", ["", "..", "../a", "/a", "a b", "$(a)", "a;b", "a'", "{a}", "-a", "a~seed=2", "a\n"]
)
def test_names_stay_out_of_the_shell_and_inside_results(name):
    corpus = {"path": "a.txt"}
    for study in [{"name": name, "corpora": {"a": corpus}}, {"corpora": {name: corpus}}]:
        with pytest.raises(UserError, match="cannot be a name"):
            load_study(study)


def test_names_in_any_script():
    names = ["glove.6B-300d", "维基", "हिन्दी"]
    assert list(load_study({"corpora": {n: {"path": "a"} for n in names}}).corpora) == names


def test_seeds_make_variants(read):
    study = read(CORPUS + "models: {m: {kind: sgns}}\nseeds: [1, 2]")
    assert {n: m.seed for n, m in study.trained_spaces().items()} == {"a/m": 1, "a/m~seed=2": 2}


def test_changes_from_the_command_line_keep_the_other_keys(read):
    study = read("corpora: {a: {path: a, min_count: 7}}", corpora={"a": {"path": "b"}}, name=2024)
    assert (study.corpora["a"].path, study.corpora["a"].min_count) == (["b"], 7)
    assert study.name == "2024"


@pytest.mark.parametrize("file", STUDY_FILES, ids=lambda file: file.name)
def test_our_study_files_are_valid(file):
    study = read_study([file], {})
    assert study.name == ("sample" if file.name == "config.yaml" else file.stem)
    assert Study.model_validate_json(study.model_dump_json()) == study
    schema = json.loads(generated_files()["study.schema.json"])
    jsonschema.validate(yaml.safe_load(file.read_text()), schema)


@pytest.mark.parametrize(("name", "content"), generated_files().items(), ids=generated_files())
def test_the_reference_is_current(name, content):
    assert (REPOSITORY / "docs" / name).read_text() == content, "run `make generated`"


def test_init_never_overwrites(tmp_path):
    init_study(tmp_path)
    assert (tmp_path / "profiles" / "slurm" / "config.yaml").is_file()
    (tmp_path / "config.yaml").write_text("mine")
    with pytest.raises(UserError, match="exists already"):
        init_study(tmp_path)
    assert (tmp_path / "config.yaml").read_text() == "mine"


def test_run_names_the_line_of_a_broken_study_file(tmp_path):
    (tmp_path / "a.yaml").write_text("corpora:\n\ta: b")
    with pytest.raises(UserError, match=r"(?s)a\.yaml is not valid YAML.*line 2"):
        workflow_command(["--cores", "2", "--configfile", str(tmp_path / "a.yaml"), "-n"])
