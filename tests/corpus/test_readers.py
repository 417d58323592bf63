import bz2
import json
import re
from collections import Counter
from xml.sax.saxutils import escape

import pyarrow as pa
import pytest
from pyarrow import parquet
from support.corpora import (
    entries,
    files_of,
    sharded_store_of,
    spelled,
    store_of,
    tarred,
    write,
    zipped,
)

from lexprobe.corpus.files.pieces import Piece, Shard
from lexprobe.corpus.readers.content import Content
from lexprobe.corpus.readers.records import read_gcide
from lexprobe.corpus.readers.wikitext import strip_markup
from lexprobe.corpus.storing import shards
from lexprobe.runtime.errors import UserError


def page(title, text, extra="<ns>0</ns>"):
    revision = f"<revision><comment>edit</comment><text>{escape(text)}</text></revision>"
    return f"  <page>\n<title>{title}</title>{extra}{revision}\n  </page>\n"


def dump(*pages):
    names = '<siteinfo><namespace key="6" case="first-letter">Datei</namespace></siteinfo>'
    return f'<mediawiki xmlns="urn:x">\n{names}\n{"".join(pages)}</mediawiki>\n'


def conllu(*rows):
    return "".join("\t".join([*row.split(), *"_______"]) + "\n" for row in rows) + "\n"


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


EXTRACTED = "Otter\n\nIt<br>swims formula_1 &lt;/ref&gt;fast&amp;nbsp;now\nIn [[river|water]]."
OTTER = "otter | it swims fast now | in water #"
COCA_ROWS = [
    *("<p>\t<p>\tnull", "Otters\totter\tnn2", '"\t"\ty', "swam\tswim\tvvd\t", *["@\t@\tii"] * 10),
    *("n't\tn't\txx", ".\t.\ty", "q!\tq!\tx", "Zoë\t\t", "@\t@\tii", "home\thome\tnn1"),
]
COCA_WORDS = "otters swam # n't . zoë home #"
COCA = {
    "1990": "".join(f"##{n}\t\t\n" + "\n".join(COCA_ROWS) + "\n" for n in (1001, 1002)) + "\x1a",
    "2012": "".join(f"{n}\t7\t{row}\n" for n in (1001, 1002) for row in [f"@@{n}\t\t", *COCA_ROWS]),
    "2020": "1001\t@@1001\t\t\n" + "".join(f"{n}\t{r}\n" for n in (1001, 1002) for r in COCA_ROWS),
    "linear": "\n" + "@@1001 <p> Otters \" swam @ @ @ @ n't . Zoë @ home\n" * 2,
}
SAMPLES = {
    "doc": (
        "wikiextractor",
        f'<doc id="1" url="u" title="a > b">\n{EXTRACTED}\n</doc>\n' * 2,
        f"{OTTER} {OTTER}",
    ),
    "extracted json": (
        "wikiextractor",
        json_lines(*[{"id": "1", "url": "w?curid=1", "title": "Otter", "text": EXTRACTED}] * 2),
        f"{OTTER} {OTTER}",
    ),
    "mediawiki": (
        "mediawiki",
        dump(
            page("Otter", "{{Box|a=b}}It '''swims'''.[[Datei:x.jpg|thumb|Bild]]\n== Diet ==\nFish"),
            page("Lutra", "#REDIRECT [[Otter]]", '<ns>0</ns><redirect title="Otter" />'),
            page("Talk:Otter", "Chat", "<ns>1</ns>"),
            page("Café", "Open"),
        ),
        "otter | it swims | diet | fish # café | open #",
    ),
    "jsonl": (
        "jsonl",
        json_lines({"id": 1, "text": "Café\none\n\ntwo"}, {"text": None}, {"text": "x\ud800y"}),
        "café / one | two # x y #",
    ),
    "conllu": (
        "conllu",
        "# newdoc id = a\n"
        + conllu("1-2 Don't _", "1 Do do", "2 n't not", "2.1 go go", "3 ! !")
        + "\n# text = U.S.\n"
        + conllu("1 U.S. U.S.")
        + "# newpar\n"
        + conllu("1 Mice _")
        + "# newdoc\n"
        + conllu("1 # #", "2 left leave"),
        "do n't ./ u.s. | mice # left #",
    ),
    **{f"coca {name}": ("coca", text, f"{COCA_WORDS} {COCA_WORDS}") for name, text in COCA.items()},
}


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-16")]
)
def test_each_format_gives_its_words_named_or_not_and_split_or_not(
    tmp_path, sample, line_end, encoding
):
    layout, text, expected = SAMPLES[sample]
    path = write(tmp_path / "corpus.txt", text.replace("\n", line_end).encode(encoding))
    assert spelled(store_of(tmp_path, path)) == expected
    assert spelled(sharded_store_of(tmp_path, path, 70, format=layout)[0]) == expected


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        ("conllu", "do not ./ u.s. | mouse # leave #"),
        *[(f"coca {name}", " ".join(["otter swim # n't . zoë home #"] * 2)) for name in COCA][:3],
    ],
)
def test_a_tagged_corpus_gives_its_own_lemmas(tmp_path, sample, expected):
    store = store_of(tmp_path, write(tmp_path / "a.txt", SAMPLES[sample][1]), form="lemma")
    assert (spelled(store), store.meta["normalising"]["lemmas"]) == (expected, "corpus")


def test_coca_as_sold_has_side_files_and_stray_bytes(tmp_path):
    write(tmp_path / "coca/wlp_fic_1990.txt", COCA["1990"].encode("cp1252"))
    write(tmp_path / "coca/lexicon.txt", "wordID\tword\tlemma\tPoS\n1\tzebra\tzebra\tnn1\n")
    write(tmp_path / "coca/coca-sources.txt", "textID\tyear\n1001\t1990\n")
    write(tmp_path / "coca/db_fic_1990.txt", "1001\t1\t1\n")
    assert spelled(store_of(tmp_path, tmp_path / "coca", format="coca")) == SAMPLES["coca 1990"][2]
    write(tmp_path / "coca/w_fic_1990.txt", COCA["linear"])
    with pytest.raises(UserError, match=r"w_fic_1990\.txt and .* same COCA texts in two formats"):
        store_of(tmp_path, tmp_path / "coca", format="coca")


def test_coca_is_read_from_a_tar_of_zips(tmp_path):
    genres = {
        "wlp_acad_xyz.zip": zipped({"wlp_acad_1990.txt": COCA["1990"]}),
        "wlp_blog_xyz.zip": zipped({"wlp_blog_01.txt": COCA["2020"]}),
        "sources.xlsx": zipped({"xl/workbook.xml": "<workbook/>"}),
    }
    store = store_of(tmp_path, write(tmp_path / "coca-wlp.tar", tarred(genres)), format="coca")
    assert spelled(store) == " ".join([COCA_WORDS] * 4)


def test_parquet_is_split_by_row_groups(tmp_path):
    texts = [f"Text {n}" if n % 7 else None for n in range(100)]
    path = tmp_path / "a.parquet"
    parquet.write_table(pa.table({"n": range(100), "body": texts}), path, row_group_size=10)
    lines = write(tmp_path / "a.jsonl", json_lines(*({"body": text} for text in texts)))
    split, n_shards = sharded_store_of(tmp_path, path, 5000, text_field="body")
    assert n_shards > 3
    assert files_of(split) == files_of(store_of(tmp_path, lines, text_field="body"))
    with pytest.raises(UserError, match=r"no column 'bodies'.*Did you mean 'body'"):
        store_of(tmp_path, path, text_field="bodies")
    with pytest.raises(UserError, match="not a whole Parquet file"):
        store_of(tmp_path, write(path, path.read_bytes()[:-50]))


def test_gcide_gives_senses_and_quotations_without_etymologies():
    sense = {"text": "A beast. [1913 Webster]", "examples": ["An\n\notter swam."]}
    entry = {"entry": "otter", "pos": [{"etymology": "[AS. otor.]", "definitions": [sense]}]}
    blocks = [json.dumps({"otter": entry}).encode()]
    content = Content("a", Piece("a", 0, "gcide"), Shard(spans=[]), b"", blocks)
    assert b"".join(read_gcide(content)) == b"otter: A beast.\n\nAn otter swam.\n\x1c"


@pytest.mark.parametrize(
    ("layout", "text", "message"),
    [
        (None, '{"text": "a"}\n{"text": "b"}\n{"text": "', "line 3: .*not one whole JSON object"),
        (None, '{"text": "a"}\r\n{"txt": "b"}\r\n', "line 2: .*no field 'text'.*'txt'"),
        (None, '{"text": ["a"]}', r"line 1: 'text' holds \['a'\]"),
        (None, '[\n {"text": "a"}\n]', "line 1: .*one object per line"),
        (None, conllu("1 a a") + "1\tb\tb\n", "line 3: .*10 fields.*has 3"),
        (None, dump(page("A", "b"), page("C", "d"))[:-40], "dump is cut short"),
        (None, dump(page("A", "b")).removesuffix("</mediawiki>\n"), "dump is cut short"),
        (None, dump(page("A & B", "c")), "line 3: .*not valid XML"),
        ("mediawiki", "Plain words", "not a MediaWiki XML dump"),
        ("wikiextractor", "Plain words", "not WikiExtractor's output"),
        ("coca", "Plain words", "line 1: .*neither COCA's"),
        ("coca", "1001\t1\t5\n1001\t2\t9\n1001\t3\t7\n", "COCA's database format"),
    ],
)
def test_a_malformed_file_is_named_with_its_line(tmp_path, layout, text, message):
    with pytest.raises(UserError, match=rf"a\.txt[,:] .*{message}"):
        store_of(tmp_path, write(tmp_path / "a.txt", text), format=layout)


@pytest.mark.parametrize(
    ("markup", "prose"),
    [
        ("a {{x|{{y|{{{1}}}}}|z=\n|w}} b", "a b"),
        ('a<ref name="n" /> b<ref>{{cite|x}} y</REF> c<!-- {{ --> d', "a b c d"),
        (
            "[[otter]]s [[x|y]] [[File:a.jpg|thumb|An [[b|c]] [1]]] [[Category:Z]] [[de:Z]]",
            "otters y",
        ),
        ("[[wikt:go]] [[:Category:Z|zoo]] [[Alien: Covenant]]", "go zoo Alien: Covenant"),
        ("a [[Bild:b.JPG]] [[Ficheiro:c.svg\u200e |miniatura]] [[Bild:{{d}}|mini|e]]", "a"),
        ("[[:Bild:a.jpg|b]] [[w:Node.js|c]] __KEIN_INHALTSVERZEICHNIS__ __БЕЗ_ОГЛ__", "b c"),
        ("a\n{| class=x\n|-\n| b\nc\n{|\n| d\n|}\n|}\ne", "a e"),
        ("{{start table}}\n|- style=x\n! b\n| c\n|}\nd", "d"),
        ("[http://x.org/a_b the site] [https://y.org] http://z.org/q", "the site"),
        ("H<sub>2</sub>O<br/>is <math>\\frac{{a}}{b}</math> __NOTOC__ ''wet''", "H2O is wet"),
        ("a&nbsp;b &eacute; 1 < 2 > 0", "a b é 1 < 2 > 0"),
        ("a {{open|x=1\n|y=2\nb <ref>c", "a b c"),
    ],
)
def test_wiki_markup_leaves_prose_alone(markup, prose):
    assert " ".join(strip_markup(markup.encode()).decode().split()) == prose


@pytest.mark.parametrize("opener", ["{{", "[[", "[http://a ", "<ref>", "<a b=", "\n{|", "<ref "])
def test_markup_left_open_many_times_loses_no_later_paragraph(opener):
    assert strip_markup(f"{opener * 50_000}\n\nprose".encode()).endswith(b"prose")


def test_a_real_dump_in_parallel_leaves_no_markup(tmp_path, real_data, monkeypatch):
    path = real_data("corpora/samples/enwiki-pages-articles-excerpt.xml.bz2")
    tables = real_data("corpora/samples/enwiki-table-markup.xml.bz2")
    store = store_of(tmp_path, [path, tables])
    monkeypatch.setattr(shards, "PYTHON_PART_BYTES", 1 << 20)
    assert files_of(store_of(tmp_path, [path, tables], threads=2)) == files_of(store)
    markup = "ref nbsp ndash px jpg png svg http https href colspan rowspan bgcolor wikitable "
    markup += "accessdate infobox reflist defaultsort br gt quot 200px"
    counts = Counter(entries(store))
    assert {word: counts[word] for word in markup.split() if counts[word]} == {}
    assert store.meta["n_tokens"] > 450_000
    assert bz2.decompress(path.read_bytes()).count(b"accessdate") > 1000


def test_real_conllu_keeps_every_sentence_that_has_a_word(tmp_path, real_data):
    path = real_data("corpora/samples/en_ewt-ud-dev.conllu")
    blocks = path.read_text(encoding="utf-8").split("\n\n")
    rows = [[line.split("\t") for line in block.split("\n")] for block in blocks]
    words = [[r[1] for r in one if r[0].isdigit() and any(map(str.isalnum, r[1]))] for one in rows]
    store, _ = sharded_store_of(tmp_path, path, 500_000)
    assert store.meta["n_tokens"] == sum(map(len, words))
    assert (store.ids < 0).sum() == sum(map(bool, words))


@pytest.mark.parametrize("name", ["wikiextractor_doc.txt", "wikiextractor_json.jsonl"])
def test_real_wikiextractor_output_is_recognised(tmp_path, real_data, name):
    store = store_of(tmp_path, real_data(f"corpora/samples/{name}"))
    assert entries(store)[:3] == ["anarchism", -7, "anarchism"]
    assert not {"curid", "doc", "br", "codice"} & set(store.words)


REVIEWS = 'id{0}Text{0}stars\n1{0}"Good, ""very""; café\n\nAgain"{0}5\n\n2{0}{0}1\n3{0}null\n'


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    ("title", "line_end", "encoding"),
    [("", "\n", "utf-8"), ("My reviews\n\n", "\r\n", "utf-8-sig"), ("", "\r", "utf-16")],
)
def test_a_csv_corpus_gives_its_text_column(tmp_path, delimiter, title, line_end, encoding):
    text = (title + REVIEWS.format(delimiter)).replace("\n", line_end)
    path = write(tmp_path / "a.csv", text.encode(encoding))
    assert spelled(store_of(tmp_path, path)) == "good very café | again # null #"


def test_a_csv_cell_may_hold_a_book(tmp_path):
    path = write(tmp_path / "a.csv", f'text\n"{"word, " * 50_000}"\n')
    assert store_of(tmp_path, path, format="csv").counts.tolist() == [50_000]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,texts\n1,a\n", "no column 'text'.*Did you mean 'texts'"),
        ("text,Text\na,b\n", "2 columns are named 'text'"),
        ("id,text\n1,a\n2,b, c\n", "row at line 3 .*3 cells, and the header 2"),
        ('id,text\n1,"a\nb"\n2,"cut\nshort', "row at line 4 .*end of data"),
    ],
)
def test_a_csv_corpus_that_would_lose_text_is_refused(tmp_path, text, message):
    with pytest.raises(UserError, match=rf"a\.csv: .*{message}"):
        store_of(tmp_path, write(tmp_path / "a.csv", text), format="csv")


ROWS = [("7", "2021-03-01", "Good tea"), ("2", "2021-03-02", "Old bread"), ("9", "", "Fine")]
TEXTS = "good tea # old bread # fine #"


def table(delimiter, *header):
    return "".join(delimiter.join(row) + "\n" for row in [*header, *ROWS])


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("name", ["A.TSV", "export.txt", "part-00000"])
def test_a_table_is_known_by_its_name_or_its_rows(tmp_path, name, delimiter):
    path = write(tmp_path / "in" / name, table(delimiter, ("id", "date", "TEXT")))
    assert spelled(store_of(tmp_path, path.parent)) == TEXTS
    assert "date" in store_of(tmp_path, path, format="text").words


@pytest.mark.parametrize(
    ("name", "text", "field"),
    [
        ("a.csv", "My reviews\n" + table(";", ("id", "date", "body")), "body"),
        ("a.tsv", table("\t", ("textID", "date", "tweet")), "tweet"),
        ("a.csv", table(","), 3),
        ("a.txt", "1\tGood tea\n2\tOld bread\n3\tFine\n", 2),
        ("a.csv", "id,type,body\n1,text,Good tea\n2,link,Old bread\n3,text,Fine\n", "body"),
        ("a.csv", "review\nGood tea\nOld bread\nFine\n", "review"),
    ],
)
def test_a_table_without_a_column_text_is_asked_about(tmp_path, name, text, field):
    path = write(tmp_path / name, text)
    with pytest.raises(UserError, match=re.escape(f"--set text_field={field}`")):
        store_of(tmp_path, path)
    assert spelled(store_of(tmp_path, path, text_field=field)) == TEXTS


def test_between_tabs_a_quotation_mark_may_be_part_of_the_text(tmp_path):
    path = write(tmp_path / "a.tsv", 'id\ttext\n1\t"Good" tea\n2\t"Old bread\n3\t"Fine\n')
    assert spelled(store_of(tmp_path, path)) == TEXTS


@pytest.mark.parametrize(
    "line", ["Yes, it is {}, or so; well", "\tIt is {}", 'He said "go," to {}.']
)
def test_prose_is_no_table(tmp_path, line):
    path = write(tmp_path / "a.txt", "\n".join(map(line.format, range(30))))
    assert "29" in store_of(tmp_path, path).words
