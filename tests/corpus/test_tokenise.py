import subprocess
import sys
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st
from support.corpora import entries, reference_entries, spelled, store_of, write

from lexprobe.corpus.files.formats import BadText
from lexprobe.corpus.tokens import scan
from lexprobe.corpus.tokens.characters import MAX_TOKEN_BYTES, TOKEN_PATTERN
from lexprobe.corpus.tokens.tokenise import Tokeniser
from lexprobe.corpus.tokens.type_table import TypeTable
from lexprobe.runtime.errors import UserError

ROOT = Path(__file__).parents[2]
AWKWARD = [
    *"aZé9 \t\n\r'’-‑.!…。_@[`{\0\x1c\x1e\x85\u00a0\u00ad\u200d\u2028\u2029\u0301िक中𝒜😀",
    *["ד", 'ד"', "ד'", '"', "׳", "״", "·", "ـ", "\u200f", "\u200b"],
    *["abcdefg", "abcdefghijklmnopq", "\r\n", "\n\n"],
]


def scanned(blocks):
    tokeniser = Tokeniser()
    ids = [int(one) for block in [*blocks, b"\x1c"] for got in tokeniser.feed(block) for one in got]
    types = tokeniser.types.lines().decode().split("\n")
    found = [types[one] if one >= 0 else one for one in ids]
    return [*found[ids[0] < 0 :], -tokeniser.pending_break] if ids else []


@settings(max_examples=400)
@given(st.lists(st.sampled_from(AWKWARD), max_size=30).map("".join), st.integers(1, 40))
def test_tokens_and_breaks_are_those_of_the_patterns_wherever_blocks_end(text, size):
    data = text.encode()
    blocks = [data[first : first + size] for first in range(0, len(data), size)]
    assert scanned(blocks) == reference_entries(text)


def test_every_character_is_classed_as_the_pattern_classes_it():
    # Python and `regex` know different versions of Unicode, so new characters are left out.
    known = [c for c in map(chr, range(0x110000)) if unicodedata.category(c) not in "Cn Cs Co"]
    text = "".join(f"{c} a{c}b " for c in known)
    tokens = [entry for entry in scanned([text.encode()]) if isinstance(entry, str)]
    assert tokens == regex.findall(TOKEN_PATTERN, text)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(b"a\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xed\xf0\xf4\xf5"), max_size=5)
)
def test_bytes_are_refused_exactly_when_python_refuses_them(values):
    data = bytes(values) + b"    "
    try:
        text = data.decode()
    except UnicodeDecodeError:
        with pytest.raises(BadText, match="not UTF-8"):
            scanned([data])
    else:
        assert "".join(e for e in scanned([data]) if isinstance(e, str)) in text


def test_marks_stay_in_their_words_and_both_unicode_forms_are_one_word(tmp_path):
    text = "हिन्दी भाषा Cafe\u0301 café Don’t don't co\u00adop T-shirt dogs' x_1 ΟΔΟΣ İzmir null 007"
    store = store_of(tmp_path, write(tmp_path / "a.txt", text))
    expected = "हिन्दी भाषा café café don't don't coop t-shirt dogs x_1 οδος izmir null 007 #"
    assert spelled(store) == expected


@pytest.mark.parametrize("end", ["", " two"])
def test_a_token_at_the_limit_is_kept_and_one_past_it_is_refused(tmp_path, end):
    longest = "x" * MAX_TOKEN_BYTES
    assert longest in store_of(tmp_path, write(tmp_path / "a.txt", f"one\n{longest}{end}")).words
    with pytest.raises(UserError, match=r"a\.txt, line 2: a token that starts 'xxx.*limit"):
        store_of(tmp_path, write(tmp_path / "a.txt", f"one\n{longest}x{end}"))


def test_the_table_grows_and_counts_as_a_counter_does():
    rng = np.random.default_rng(0)
    words = [f"{'p' * rng.integers(40)}{rng.integers(100)}" for _ in range(5000)]
    table = TypeTable(capacity=2)
    ids = table.add_lines("".join(f"{word}\n" for word in words).encode(), np.full(5000, 3))
    types = table.lines().decode().split()
    assert [types[one] for one in ids] == words
    assert list(zip(types, table.counts / 3, strict=True)) == list(Counter(words).items())


def test_long_types_with_one_hash_stay_apart():
    table = TypeTable(capacity=4)
    first, second = b"a" * 30 + b"\n", b"a" * 29 + b"b\n"
    table.add_lines(first, np.ones(1, np.int64))
    assert table._records[0, scan.TAIL] < 0
    table._spellings[29] = ord("b")  # the stored type is now `second`, under `first`'s hash
    assert table.add_lines(first, np.ones(1, np.int64)).tolist() == [1]
    assert table.lines() == second + first


def test_the_benchmarks_peer_gives_the_same_words_and_ids(tmp_path):
    rng = np.random.default_rng(1)
    text = write(tmp_path / "a.txt", "".join(rng.choice(AWKWARD, 9999)))
    peer = tmp_path / "peer"
    subprocess.run(
        [sys.executable, ROOT / "benchmarks/peers/tokenise.py", text, peer, "3"], check=True
    )
    store = store_of(tmp_path, text, min_count=3, format="text")
    for name in ("words.txt", "rare.txt", "counts.npy"):
        assert (peer / name).read_bytes() == (store.folder / name).read_bytes()
    np.testing.assert_array_equal(np.load(peer / "ids.npy"), store.ids[store.ids >= 0])


def test_real_text_agrees_with_the_patterns(tmp_path, real_data):
    path = real_data("corpora/samples/wikiextractor_doc.txt")
    store = store_of(tmp_path, path, format="text", lowercase=False)
    text = path.read_text(encoding="utf-8").translate(
        {0x2018: "'", 0x2019: "'", 0x2010: "-", 0x2011: "-", 0xAD: None}
    )
    assert entries(store) == reference_entries(unicodedata.normalize("NFC", text))
