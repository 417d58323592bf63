"""The space of an entry with `spacy`: a pipeline's table of static vectors."""

from pathlib import Path

import numpy as np

from lexprobe.runtime.errors import UserError, needing_extra
from lexprobe.spaces.files.collect import Collector
from lexprobe.spaces.pretrained.build import Ingredients
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import possible_entries


def spacy_space(given: Ingredients) -> Space:
    with needing_extra("spacy"):
        import spacy

    name = str(given.settings.spacy)
    folder = spacy.util.get_package_path(name) if spacy.util.is_package(name) else Path(name)
    if not (folder / "meta.json").is_file():
        raise UserError(
            f"'{name}' is neither an installed spaCy pipeline nor the folder of one. "
            f"Install it with: python -m spacy download {name}"
        )
    meta = spacy.util.get_model_meta(folder)
    vocab = spacy.load(name, exclude=meta.get("components", [])).vocab
    table = vocab.vectors
    own = {"version": meta["version"], "language": given.settings.language or vocab.lang}
    wanted = None if given.wanted is None else possible_entries(given.wanted, own)
    if not table.size:
        raise UserError(
            f"The spaCy pipeline '{name}' has no word vectors. Use one that ends in _md or _lg."
        )
    rows = Collector(name, table.shape[1], wanted)
    if table.mode != "floret":
        words = [vocab.strings[key] for key in table.key2row]
        rows.pick(words, table.data, list(table.key2row.values()))
    elif wanted is not None:
        rows.add(words := sorted(wanted), np.array([vocab.get_vector(word) for word in words]))
    else:
        raise UserError(
            f"'{name}' builds its vectors from n-grams and has no list of words. "
            "Remove `words: all`, and give further words in a `word_list`."
        )
    space = rows.space()
    return Space(space.words, space.vectors, space.meta | own)
