"""Settings of the spaces under a study's `vectors:` key, which lexprobe does not train."""

import glob
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from lexprobe.study.settings import Method, check_known

if TYPE_CHECKING:
    from lexprobe.study.study import Study

PRETRAINED = "pretrained"
"""What stands for the corpus in the name of such a space."""

WordClass = Literal["noun", "verb", "adjective"]


def _holds_the_word(template: str) -> str:
    if template.count("{word}") != 1:
        raise ValueError(f"the template '{template}' must hold {{word}} exactly once")
    return template


Template = Annotated[str, AfterValidator(_holds_the_word)]

# For the key that names each source: the function that makes its space, and the keys that it uses.
_ENCODER_KEYS = {"revision", "unpickle", "pooling", "layer", "layers"}
_CONTEXT_KEYS = {"templates", "class_templates", "corpus", "sentences", "seed"}
_SOURCES = {
    "path": ("lexprobe.spaces.pretrained_file:file_space", {"unpickle", "words"}),
    "spacy": ("lexprobe.spaces.spacy_vectors:spacy_space", {"words"}),
    "encoder": ("lexprobe.spaces.encoders:encoder_space", _ENCODER_KEYS | _CONTEXT_KEYS),
    "combine": ("lexprobe.spaces.combine:combined_space", {"words"}),
}
_EXCLUSIVE = [("corpus", "templates"), ("corpus", "class_templates"), ("layer", "layers")]


class VectorsSettings(Method):
    """Vectors made elsewhere. Give one of `path`, `spacy`, `encoder` and `combine`."""

    path: Path | None = None
    """A word2vec, GloVe, fastText or gensim file, or the folder of a lexprobe space."""
    unpickle: bool = False
    """Allow a pickle, which runs any code that it holds: a gensim model, or an encoder whose
    weights are not in the safetensors format."""
    spacy: str | None = None
    """An installed spaCy pipeline that has word vectors, or its folder."""
    words: Literal["rated", "all"] = "rated"
    """Keep the vectors of the rated words only, or all that `path`, `spacy` or `combine` has."""
    word_list: Path | None = None
    """A file of unrated words, one on each line, to give vectors to as well."""
    encoder: str | None = None
    """A Hugging Face model, by name or as a folder."""
    revision: str = "main"
    """The encoder's branch, tag or commit."""
    templates: tuple[Template, ...] = Field(("{word}",), min_length=1)
    """Texts that hold `{word}` once. A word's vector is the mean over them."""
    class_templates: dict[WordClass, tuple[Template, ...]] = Field(default_factory=dict)
    """Further templates for each word class. A word whose class the ratings do not give gets
    those of all classes."""
    corpus: str | None = None
    """Average over sentences of this corpus of the study, in place of templates."""
    sentences: int = Field(20, ge=1, le=10_000)
    """The most sentences of `corpus` for each word, drawn at random."""
    seed: int = Field(1, ge=0, lt=2**32)
    """Seed of that draw."""
    pooling: Literal["word", "text"] = "word"
    """Average the encoder's states over the word's own tokens, or over the whole text."""
    layer: int = -1
    """The encoder's layer: 0 is its input embeddings and -1 its last layer."""
    layers: tuple[Annotated[int, Field(ge=0)], ...] = ()
    """Several layers, each a space of the grid, named as in `bert~layer=4`."""
    combine: tuple[str, ...] = ()
    """Spaces to put side by side: other entries of `vectors`, or `<corpus>/<model>`."""

    @model_validator(mode="after")
    def _keys_suit_the_source(self) -> Self:
        sources = [key for key in _SOURCES if getattr(self, key)]
        if len(sources) != 1:
            raise ValueError(f"give exactly one of {', '.join(_SOURCES)}")
        changed = self.model_dump(exclude_defaults=True).keys()
        if unused := sorted(changed - {self.source, "word_list"} - _SOURCES[self.source][1]):
            raise ValueError(f"'{unused[0]}' has no effect beside '{self.source}'; remove it")
        for first, second in _EXCLUSIVE:
            if first in changed and second in changed:
                raise ValueError(f"give '{first}' or '{second}', not both")
        if self.corpus is None and (unused := sorted(changed & {"seed", "sentences"})):
            raise ValueError(f"'{unused[0]}' has no effect without 'corpus'; give one or remove it")
        if len(self.combine) == 1 or len(set(self.combine)) < len(self.combine):
            raise ValueError("'combine' needs two or more spaces, each named once")
        return self

    @property
    def source(self) -> str:
        """The key that says where the vectors come from."""
        return next(key for key in _SOURCES if getattr(self, key))

    def check_in(self, study: "Study") -> None:
        check_known("corpus", self.corpus, study.corpora)
        for part in self.parts():
            check_known("combine", part, study.spaces())

    def whole(self) -> Self:
        """These settings with every word that the source has, if it has a vocabulary."""
        has_vocabulary = "words" in _SOURCES[self.source][1]
        return self.model_copy(update={"words": "all"}) if has_vocabulary else self

    def locate(self) -> str:
        return _SOURCES[self.source][0]

    def expand(self, name: str) -> dict[str, "VectorsSettings"]:
        """The spaces that the entry `name` stands for, by their names: one for each layer."""
        variants = {
            f"{name}~layer={layer}": self.model_copy(update={"layer": layer, "layers": ()})
            for layer in self.layers
        }
        return variants or {name: self}

    def files(self) -> list[Path]:
        """The user's files that the space is read from."""
        files = [self.word_list] if self.word_list else []
        if self.path and self.path.is_dir():
            files += [self.path / name for name in ("meta.json", "words.txt", "vectors.npy")]
        elif self.path:
            # gensim saves large arrays beside the pickle.
            beside = self.path.parent.glob(f"{glob.escape(self.path.name)}.*.np[yz]")
            files += [self.path, *sorted(beside if self.unpickle else [])]
        for folder in map(Path, filter(None, [self.spacy, self.encoder])):
            found = [*folder.glob("[!.]*"), *folder.glob("vocab/*")]
            files += sorted(path for path in found if path.is_file())
        return files

    def parts(self) -> list[str]:
        """The spaces that this one is made of, in order, as `<corpus>/<model>`."""
        return [part if "/" in part else f"{PRETRAINED}/{part}" for part in self.combine]

    def needs_ratings(self) -> bool:
        """Whether the space holds the rated words only, and so depends on the study's ratings."""
        return self.words == "rated"

    def extra(self) -> Literal["spacy", "encoders"] | None:
        """The optional dependencies, and the conda environment, that making the space needs."""
        return "spacy" if self.spacy else "encoders" if self.encoder else None
