import gzip

import pytest
from support.corpora import files_of, spelled, store_of, write

from lexprobe.corpus.annotation import TAGS
from lexprobe.corpus.parser import Parse, parse_texts
from lexprobe.corpus.parsing import annotate
from lexprobe.corpus.parsing.passages import extract_passages
from lexprobe.corpus.parsing.pipeline import load_pipeline
from lexprobe.corpus.parsing.plan import Parsing
from lexprobe.corpus.parsing.word_rules import WordRules
from lexprobe.corpus.plan import (
    plan_extraction,
    plan_parsed_shards,
    plan_parsing,
    plan_shards,
)
from lexprobe.corpus.store import TokenStore
from lexprobe.corpus.storing.merge import merge_shards
from lexprobe.corpus.storing.shards import encode_shard
from lexprobe.runtime.errors import UserError
from lexprobe.study.corpora import CorpusSettings

pytestmark = pytest.mark.extras

MODEL = "en_core_web_sm"
DOG = "The dog bites the postman."


@pytest.fixture(autouse=True)
def spacy():
    pytest.importorskip(MODEL, reason="needs spaCy's model: run `make test-pretrained`")
    return pytest.importorskip("spacy")


def test_texts_are_parsed_without_their_punctuation():
    dog, empty, marks = parse_texts([f"  {DOG}\n", "", "?!"], MODEL, threads=1)
    assert dog == Parse(
        ["The", "dog", "bites", "the", "postman"],
        ["the", "dog", "bite", "the", "postman"],
        ["DET", "NOUN", "VERB", "DET", "NOUN"],
        [1, 2, -1, 4, 2],
        ["det", "nsubj", "root", "det", "obj"],
    )
    assert empty == marks == Parse([], [], [], [], [])
    with pytest.raises(UserError, match="over the limit"):
        parse_texts([DOG * 4000], MODEL, threads=1)


@pytest.mark.parametrize("model", [MODEL, "en_core_web_lg"])
def test_the_fast_path_gives_what_the_whole_pipeline_does(spacy, real_data, model):
    pytest.importorskip(model)
    nlp = spacy.load(model, exclude=["ner"])
    assert WordRules.suit(nlp)
    lines = real_data("corpora/samples/en_ewt-ud-dev.conllu").read_text().split("\n")
    texts = [" ".join(line.split()[3:]) for line in lines if line.startswith("# text = ")][::8]
    texts += ["I'm gonna go, y'all.", "Let's say there's tea.", "It ain't so; I got that."]
    analyses = load_pipeline(model).analyse(texts)
    for doc, analysis in zip(nlp.pipe(texts), analyses, strict=True):
        assert [(*word[:4], word.relation) for word in analysis.words] == [
            (token.text, token.lemma_, token.pos_, token.tag_, token.dep_) for token in doc
        ]
        assert analysis.offsets == [token.head.i - token.i for token in doc]
        assert analysis.starts == [sentence.start for sentence in doc.sents]


def test_a_store_keeps_documents_paragraphs_and_the_parsers_lemmas(tmp_path):
    files = [write(tmp_path / "a", f"She left\nearly. {DOG}\n\nMice"), write(tmp_path / "b", "Hi")]
    store = store_of(tmp_path, files, annotate=MODEL, form="lemma")
    assert spelled(store) == "she leave early ./ the dog bite the postman | mouse # hi #"
    assert [TAGS[tag] for tag in store.annotation.tags[:3]] == ["PRON", "VERB", "ADV"]
    assert store.annotation.parses.heads[:9].tolist() == [1, 0, -1, 0, 1, 1, 0, 1, -2]
    assert store.meta["parser"].startswith(MODEL)
    assert store.meta["normalising"]["plurals_are_names"]


def test_neither_jobs_nor_processes_change_a_byte(tmp_path, monkeypatch):
    text = "".join(f"The {n} dogs of this town were not there. " for n in range(500))
    corpus = CorpusSettings(path=write(tmp_path / "a", text), annotate=MODEL, min_count=1)
    extraction = plan_extraction(corpus, plan_shards(corpus))
    extraction = extraction.model_copy(update={"file_words": 1000})
    extract_passages(extraction, tmp_path / "passages")
    files = []
    for parsing in plan_parsing(extraction, MODEL):
        files.append(tmp_path / f"{parsing.first}.gz")
        annotate.annotate_passages(tmp_path / "passages", parsing, files[-1], threads=1)
    texts = [gzip.decompress(file.read_bytes()).partition(b"\n")[2] for file in files]
    assert sum(map(bool, texts)) > 1
    (shard,) = plan_parsed_shards(corpus, list(map(str, files)))
    encode_shard(shard, tmp_path / "shard", threads=1)
    merge_shards([tmp_path / "shard"], corpus.vocabulary(), tmp_path / "store", threads=1)
    whole = store_of(tmp_path, corpus.path, annotate=MODEL)
    assert files_of(TokenStore.open(tmp_path / "store")) == files_of(whole)

    monkeypatch.setattr(annotate, "BYTES_PER_WORKER", 1000)
    out = tmp_path / "all.gz"
    annotate.annotate_passages(tmp_path / "passages", Parsing(pipeline=MODEL), out, threads=2)
    assert gzip.decompress(out.read_bytes()).partition(b"\n")[2] == b"".join(texts)


def test_a_folder_without_tagger_or_parser_gives_tokens_alone(tmp_path, spacy):
    spacy.blank("en").to_disk(tmp_path / "nlp")
    store = store_of(tmp_path, write(tmp_path / "a", "Don't go"), annotate=str(tmp_path / "nlp"))
    assert (spelled(store), store.annotation) == ("do n't go #", None)
    with pytest.raises(UserError, match="has no parser"):
        parse_texts([DOG], str(tmp_path / "nlp"), threads=1)


def test_a_folder_that_is_saved_anew_is_loaded_anew_with_any_rules(tmp_path, spacy):
    nlp, lemmas = spacy.load(MODEL, exclude=["ner"]), []
    for lemma in ("hound", "cur"):
        nlp.get_pipe("attribute_ruler").add([[{"LOWER": "dog"}]], {"LEMMA": lemma})
        nlp.to_disk(tmp_path)
        lemmas.append(parse_texts([DOG], str(tmp_path), threads=1)[0].lemmas[1])
        assert lemmas[-1] == nlp(DOG)[1].lemma_
    assert lemmas == ["hound", "cur"]
    nlp.get_pipe("attribute_ruler").add([[{"LOWER": "dog"}]], {"SENT_START": 1})
    assert not WordRules.suit(nlp)


def test_unchanged_passages_are_not_parsed_again(tmp_path, monkeypatch):
    loaded = []
    monkeypatch.setattr(annotate, "load_pipeline", lambda n: loaded.append(n) or load_pipeline(n))
    out, seen = tmp_path / "parsed/0.conllu.gz", []
    for text, code in [("Dogs", "a"), ("Dogs", "a"), ("Cats", "a"), ("Cats", "b")]:
        out.unlink(missing_ok=True)
        passages = write(tmp_path / "passages/0", f"D{text}\n\n").parent
        annotate.annotate_unless_kept(passages, Parsing(pipeline=MODEL), out, code, threads=1)
        store = store_of(tmp_path, out.parent)
        seen.append((len(loaded), *store.words))
    assert seen == [(1, "dogs"), (1, "dogs"), (2, "cats"), (3, "cats")]
    assert store.meta["parser"].startswith(MODEL)


def test_converted_parses_agree_with_a_treebank_made_in_universal_dependencies(real_data):
    """Unconverted, next to none of these arcs would be found."""
    blocks = real_data("corpora/samples/en_ewt-ud-dev.conllu").read_text().split("\n\n")[:-1:4]
    texts = [block.split("# text = ")[1].split("\n")[0] for block in blocks]
    found = {name: [] for name in ("case", "obl", "cop", "cc", "obj")}
    for block, parse in zip(blocks, parse_texts(texts, MODEL, threads=1), strict=True):
        rows = {row[0]: row for row in (line.split("\t") for line in block.split("\n")[1:])}
        heads = [parse.words[head] for head in parse.heads]
        arcs = set(zip(parse.words, parse.relations, heads, strict=True))
        for row in rows.values():
            if row[0].isdigit() and row[7] in found:
                found[row[7]].append((row[1], row[7], rows[row[6]][1]) in arcs)
    assert all(sum(hits) > 0.6 * len(hits) > 50 for hits in found.values())
