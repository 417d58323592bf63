"""Pretrained models from Hugging Face, by name or as a folder. None of their code is run.

transformers is only ever given a folder. Given a name, it asks the hub even about a model that it
has, and may open a request there to convert the model's weights.
"""

import json
import math
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, Self

from lexprobe.runtime.errors import UserError, needing_extra

_SAFE, _PICKLED = "model.safetensors", "pytorch_model.bin"
_PREPROCESSOR_FILES = {
    "AutoTokenizer": [
        *("tokenizer*", "vocab*", "merges.txt", "*.model"),
        *("special_tokens_map.json", "added_tokens.json"),
    ],
    "AutoImageProcessor": ["preprocessor_config.json", "processor_config.json"],
}


class _Entry(Protocol):
    """The settings that name an encoder."""

    @property
    def encoder(self) -> str | None: ...
    @property
    def revision(self) -> str: ...
    @property
    def unpickle(self) -> bool: ...


class Loaded(NamedTuple):
    preprocessor: Any
    model: Any
    has_pooler: bool
    """False if the pooler's weights were not published, and so are random."""


@dataclass(frozen=True)
class HubModel:
    """`name` is a model on the hub, or a folder. `preprocessor` is a class of transformers."""

    name: str
    revision: str
    preprocessor: Literal["AutoTokenizer", "AutoImageProcessor"]
    unpickle: bool

    @classmethod
    def for_text(cls, settings: _Entry) -> Self:
        return cls(str(settings.encoder), settings.revision, "AutoTokenizer", settings.unpickle)

    @classmethod
    def for_images(cls, settings: _Entry) -> Self:
        return replace(cls.for_text(settings), preprocessor="AutoImageProcessor")

    def fetch(self) -> Path:
        """The model's folder. The hub is asked only if this machine lacks the model."""
        with needing_extra("encoders"):
            import huggingface_hub

        def download(revision: str, patterns: list[str]) -> Path:
            only = {"allow_patterns": patterns, "ignore_patterns": "*/*"}
            return Path(huggingface_hub.snapshot_download(self.name, revision=revision, **only))

        with self._explaining():
            if folder := self._whole_folder():
                return folder
            # The weights come last, so a folder that has them is whole.
            indexes = [f"{name}.index.json" for name in self._formats()]
            small = ["config.json", *indexes, *_PREPROCESSOR_FILES[self.preprocessor]]
            folder = download(self.revision, small)
            for name in self._formats():
                download(folder.name, [file.name for file in _weight_files(folder, name)])
                if self._weights(folder):
                    return folder
            raise FileNotFoundError(f"It has no {' or '.join(self._formats())}.")

    def load(self) -> Loaded:
        with needing_extra("encoders"):
            import torch
            import transformers

        # Its report of unused heads is noise here; weights that do matter are checked below.
        transformers.logging.set_verbosity_error()
        folder, source = str(self.fetch()), {"local_files_only": True, "trust_remote_code": False}
        with self._explaining():
            prepare = getattr(transformers, self.preprocessor).from_pretrained(folder, **source)
            model, report = transformers.AutoModel.from_pretrained(
                folder,
                dtype=torch.float32,
                use_safetensors=None if self.unpickle else True,
                output_loading_info=True,
                **source,
            )
        absent = report["missing_keys"]
        if missing := sorted(key for key in absent if not key.startswith(("pooler.", "decoder."))):
            raise UserError(
                f"The encoder '{self.name}' lacks weights such as {missing[0]}. Use another."
            )
        return Loaded(prepare, model, not any(key.startswith("pooler.") for key in absent))

    def commit(self) -> str | None:
        """The commit that `revision` stood for, which names the model's folder in the cache."""
        return None if Path(self.name).is_dir() else self.fetch().name

    def n_parameters(self) -> int:
        """Without loading the model or asking the hub; 0 if this machine cannot tell."""
        with suppress(ImportError, KeyError, OSError, ValueError):
            if folder := self._whole_folder():
                return sum(map(_parameters_in, self._weights(folder)))
        return 0

    def _whole_folder(self) -> Path | None:
        if Path(self.name).is_dir():
            return Path(self.name)
        from huggingface_hub import try_to_load_from_cache

        config = try_to_load_from_cache(self.name, "config.json", revision=self.revision)
        if not isinstance(config, str):
            return None
        # Another program may have wanted the weights alone.
        folder, patterns = Path(config).parent, _PREPROCESSOR_FILES[self.preprocessor]
        has_preprocessor = any(file for pattern in patterns for file in folder.glob(pattern))
        return folder if has_preprocessor and self._weights(folder) else None

    def _formats(self) -> list[str]:
        return [_SAFE, _PICKLED] if self.unpickle else [_SAFE]

    def _weights(self, folder: Path) -> list[Path]:
        """The files of the first format that the folder has in full."""
        formats = (_weight_files(folder, name) for name in self._formats())
        return next((files for files in formats if all(map(Path.is_file, files))), [])

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # each library behind the loader has exceptions of its own
            raise UserError(
                f"The encoder '{self.name}' cannot be loaded: {textwrap.shorten(str(error), 300)}\n"
                "Check its name or folder, its `revision` and the network. If it has no "
                "safetensors weights and you trust it, set `unpickle: true`."
            ) from error


def _weight_files(folder: Path, name: str) -> list[Path]:
    """The file of that name, or the shards that stand for it."""
    index = folder / f"{name}.index.json"
    if (folder / name).is_file() or not index.is_file():
        return [folder / name]
    return [folder / shard for shard in {*json.loads(index.read_bytes())["weight_map"].values()}]


def _parameters_in(file: Path) -> int:
    size = file.stat().st_size
    if file.suffix != ".safetensors":
        return size // 2  # a pickle does not tell without being run, and may be in half precision
    with file.open("rb") as stream:
        tensors = json.loads(stream.read(min(size, int.from_bytes(stream.read(8), "little"))))
    return sum(math.prod(one["shape"]) for key, one in tensors.items() if key != "__metadata__")
