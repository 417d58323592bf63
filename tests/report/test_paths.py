import pytest

from lexprobe.report.paths import PathHider

FILES = ["/home/ann/my data/norms.csv", "/scratch/ann/cache/men.txt"]


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("/home/ann/my data/norms.csv", "[hidden]/norms.csv"),
        ("~/my data/norms.csv", "[hidden]/norms.csv"),
        ("../../../home/ann/norms.csv", "[hidden]/norms.csv"),
        ("data/../../ann/norms.csv", "[hidden]/norms.csv"),
        (r"C:\Users\ann\norms.csv", "[hidden]/norms.csv"),
        ("/home/ann", "[hidden]"),
        ("/home/ann.smith/", "[hidden]"),
        ("~ann", "[hidden]"),
        ("../../home/ann", "[hidden]"),
        ("./../ann", "[hidden]"),
        ("/home/ann/Ann's (old) [1]/*.txt", "[hidden]"),
        ("data/norms.csv", "data/norms.csv"),
        ("google-bert/bert-base-cased", "google-bert/bert-base-cased"),
    ],
)
def test_a_path_under_any_setting_is_shown_alike_alone_and_in_a_sentence(path, shown):
    config = {"new": {"setting": [path]}, "other": "/home/ann/my"}
    hide = PathHider(config, {}, FILES).hide
    assert hide(config)["new"] == {"setting": [shown]}
    assert hide(f"Save it ({path}) as {path}.") == f"Save it ({shown}) as {shown}."


def test_paths_that_the_run_found_are_hidden_too():
    hide = PathHider({"path": "~"}, {"inputs": dict.fromkeys(FILES, "")}, FILES).hide
    rows = [[FILES[1], 1.5], ["/home/ann/photos/dog/broken link.png", None]]
    assert hide(rows) == [["[hidden]/men.txt", 1.5], ["[hidden]", None]]


def test_what_only_looks_like_a_path_stays():
    config = {"delimiter": "/", "missing": ["..", "~"], "path": "/wiki"}
    texts = ["/r/aww", "/p/", "~ish", "a / b", "sgns~seed=2", "https://a.org/wiki", "text/wiki"]
    assert PathHider(config, {}, []).hide([config | {"path": ""}, *texts]) == [
        config | {"path": ""},
        *texts,
    ]
