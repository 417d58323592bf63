import numpy as np
import pytest
from support.pretrained import build

from lexprobe.runtime.errors import UserError

pytestmark = pytest.mark.extras

TABLE = np.arange(1, 13, dtype=np.float32).reshape(4, 3)


@pytest.fixture
def nlp():
    spacy = pytest.importorskip("spacy", reason="needs spaCy: run `make test-pretrained`")
    return spacy.blank("en")


def test_a_pipelines_vectors_are_read_with_their_shared_rows(nlp, tmp_path):
    for word, vector in zip(["dog", "cat", "owl"], TABLE, strict=False):
        nlp.vocab.set_vector(word, vector)
    nlp.vocab.vectors.add(nlp.vocab.strings.add("hound"), row=0)
    nlp.to_disk(tmp_path / "nlp")
    space = build(tmp_path / "out", ["Hound", "cat", "unicorn"], spacy=str(tmp_path / "nlp"))
    assert dict(zip(space.words, space.vectors.tolist(), strict=True)) == {
        "cat": TABLE[1].tolist(),
        "hound": TABLE[0].tolist(),
    }
    assert len(build(tmp_path / "out", [], spacy=str(tmp_path / "nlp"), words="all").words) == 4


def test_floret_vectors_are_composed_for_any_word(nlp, tmp_path):
    from spacy.vectors import Vectors

    nlp.vocab.vectors = Vectors(data=TABLE, mode="floret", minn=2, maxn=3, hash_count=1)
    nlp.to_disk(tmp_path / "nlp")
    space = build(tmp_path / "out", ["dog"], spacy=str(tmp_path / "nlp"))
    assert np.array_equal(space.vectors, [nlp.vocab.get_vector("dog")])
    with pytest.raises(UserError, match="no list of words"):
        build(tmp_path / "out", [], spacy=str(tmp_path / "nlp"), words="all")


def test_a_missing_pipeline_and_one_without_vectors_are_named(nlp, tmp_path):
    with pytest.raises(UserError, match="spacy download xx_none_lg"):
        build(tmp_path / "out", ["dog"], spacy="xx_none_lg")
    nlp.to_disk(tmp_path / "nlp")
    with pytest.raises(UserError, match="has no word vectors"):
        build(tmp_path / "out", ["dog"], spacy=str(tmp_path / "nlp"))
