"""Each family of tokenizers shows its model a word as running text would."""

import numpy as np
import pytest
from support.pretrained import build, rated

from lexprobe.tasks.ratings.align import shared_words

pytestmark = pytest.mark.extras

END = "<|endoftext|>"
FORMS = ["a", "dog", "Dog", "DOG", "The"]
# The model, how its tokenizer marks words and frames a text, and its special tokens.
FAMILIES = {
    "gpt2": ("gpt2", "bytes", "$A", {"bos_token": END, "eos_token": END}),
    "chat": ("gpt2", "bytes", "$A", {"bos_token": "<s>", "eos_token": "</s>", "unk_token": END}),
    "bloom": ("gpt2", "bytes", "$A", {"bos_token": "<s>", "eos_token": "</s>"}),
    "opt": ("gpt2", "bytes", "</s> $A", {"bos_token": "</s>"}),
    "llama": ("gpt2", "prefix", "<s> $A", {"bos_token": "<s>", "eos_token": "</s>"}),
    "roberta": ("roberta", "bytes", "<s> $A </s>", {"bos_token": "<s>", "eos_token": "</s>"}),
    "cased": ("bert", "words", "<s> $A </s>", {"cls_token": "<s>", "sep_token": "</s>"}),
    "uncased": ("bert", "lower", "<s> $A </s>", {"cls_token": "<s>", "sep_token": "</s>"}),
    "t5": ("t5", "pieces", "$A </s>", {"eos_token": "</s>"}),
}
# The tokens of `dog` alone, and of `The dog`.
SEEN = {
    "gpt2": (f"{END} Ġdog", f"{END} The Ġdog"),
    "chat": (f"{END} Ġdog", f"{END} The Ġdog"),
    "bloom": ("<s> Ġdog", "<s> The Ġdog"),
    "opt": ("</s> Ġdog", "</s> The Ġdog"),
    "llama": ("<s> ▁dog", "<s> ▁The ▁dog"),
    "roberta": ("<s> Ġdog </s>", "<s> The Ġdog </s>"),
    "cased": ("<s> dog </s>", "<s> The dog </s>"),
    "uncased": ("<s> dog </s>", "<s> the dog </s>"),
    "t5": ("▁dog </s>", "▁The ▁dog </s>"),
}
PIECES = ["<s>", "<pad>", "</s>", END, "<unk>", "the", "▁"]
PIECES += [mark + form for mark in ("", "Ġ", "▁") for form in FORMS]


def libraries():
    reason = "needs the extra `encoders`: run `make test-pretrained`"
    return [pytest.importorskip(m, reason=reason) for m in ("torch", "transformers", "tokenizers")]


def save_model(folder, family):
    """Returns what gives the last states of some tokens."""
    torch, transformers, tokenizers = libraries()
    architecture, marking, frame, special = FAMILIES[family]
    ids = {piece: id_ for id_, piece in enumerate(PIECES)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(ids, "<unk>"))
    split, change = tokenizers.pre_tokenizers, tokenizers.normalizers
    tokenizer.pre_tokenizer = {
        "bytes": split.ByteLevel(add_prefix_space=False),
        "pieces": split.Metaspace(),
        "prefix": split.Metaspace(prepend_scheme="never"),
    }.get(marking, split.Whitespace())
    if marking in ("lower", "prefix"):
        tokenizer.normalizer = change.Lowercase() if marking == "lower" else change.Prepend("▁")
    tokenizer.post_processor = tokenizers.processors.TemplateProcessing(
        single=frame, special_tokens=[(token, ids[token]) for token in ("<s>", "</s>")]
    )
    whole = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special)
    whole.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(architecture, vocab_size=len(ids), **sizes)
    model = transformers.AutoModel.from_config(config).eval()
    model.save_pretrained(folder)
    half = model.get_encoder() if architecture == "t5" else model

    def states(pieces):
        with torch.no_grad():
            return half(torch.tensor([[ids[one] for one in pieces.split()]]))[0][0].numpy()

    return states


@pytest.mark.parametrize("family", FAMILIES)
def test_a_word_is_seen_as_in_running_text(family, tmp_path):
    states, model = save_model(tmp_path / "model", family), str(tmp_path / "model")
    is_decoder = FAMILIES[family][0] == "gpt2"
    for template, pieces in zip(["{word}", "The {word}"], SEEN[family], strict=True):
        seen, entry = states(pieces), {"encoder": model, "templates": [template]}
        word = build(tmp_path / "out", ["dog"], **entry).vectors[0]
        np.testing.assert_allclose(word, seen[-1 if is_decoder else -2], atol=1e-5)
        text = build(tmp_path / "out", ["dog"], pooling="text", **entry).vectors[0]
        np.testing.assert_allclose(text, seen[int(is_decoder) :].mean(axis=0), atol=1e-5)


def test_a_template_s_own_start_token_and_space_are_not_doubled(tmp_path):
    states = save_model(tmp_path / "model", "gpt2")
    templates = [" {word}", END + " {word}"]
    space = build(tmp_path / "out", ["dog"], encoder=str(tmp_path / "model"), templates=templates)
    np.testing.assert_allclose(space.vectors[0], states(f"{END} Ġdog")[-1], atol=1e-5)


@pytest.mark.parametrize("family", ["gpt2", "roberta", "cased", "uncased", "t5"])
def test_only_a_mixed_table_s_capitals_reach_the_model(family, tmp_path):
    save_model(tmp_path / "model", family)
    entry = {"encoder": str(tmp_path / "model"), "templates": ["{word}", "The {word}"]}

    def first_vector(*words):
        space = build(tmp_path / "out", list(words), **entry)
        found = shared_words(rated(list(words)), {"": space}).entries[""]
        return space.vectors[space.rows[found[0]]]

    lower = first_vector("dog", "a")
    for written in ("DOG", "Dog"):
        np.testing.assert_allclose(first_vector(written), lower, atol=1e-5)
        assert np.allclose(first_vector(written, "a"), lower, atol=1e-5) == (family == "uncased")


def test_a_word_list_in_capitals_is_encoded_in_lower_case(tmp_path):
    save_model(tmp_path / "model", "cased")
    (tmp_path / "more.txt").write_text("DOG\n")
    entry = {"encoder": str(tmp_path / "model"), "word_list": tmp_path / "more.txt"}
    assert build(tmp_path / "out", ["a"], **entry).words == ["a", "dog"]
