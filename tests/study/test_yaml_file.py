import pytest

from lexprobe.runtime.errors import UserError
from lexprobe.study.yaml_file import read_yaml

DOUBLING = "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}], y{n}: 1}}\n" for n in range(60))
BAD = {
    "a tag that does not fit": (b"a: 1\nname: !!int ten", "tag.*line 2"),
    "a date that is none": (b"name: !!timestamp ten", "tag.*line 1"),
    "code": (b"name: !!python/object/apply:os.getcwd []", "constructor"),
    "no character": (rb'name: "\UFFFFFFFF"', "not valid YAML"),
    "nul": (rb'path: "a\0"', "no character.*line 1"),
    "a windows path": (rb'path: "C:\Users\me"', "single quotes"),
    "windows-1252": ("name: café\n".encode("cp1252"), "Save it as UTF-8"),
    "aliases of aliases": (f"a0: &a0 {{x: 1}}\n{DOUBLING}".encode(), "aliases repeat"),
    "an alias of itself": (b"corpora: &a {a: *a}", "aliases repeat"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_file_is_refused_by_name(tmp_path, case):
    content, message = BAD[case]
    (tmp_path / "study.yaml").write_bytes(content)
    with pytest.raises(UserError, match=rf"(?s)study\.yaml.*{message}"):
        read_yaml(tmp_path / "study.yaml")


def test_aliases_share_settings(tmp_path):
    (tmp_path / "study.yaml").write_text("a: &small {dim: 5}\nno: {<<: *small, on: 007}\n")
    assert read_yaml(tmp_path / "study.yaml") == {
        "a": {"dim": "5"},
        "no": {"dim": "5", "on": "007"},
    }
