"""Pretrained models from Hugging Face, by name or as a folder. None of their code is run."""

import textwrap
from pathlib import Path
from typing import Any, NamedTuple

from lexprobe.runtime.errors import UserError
from lexprobe.runtime.extras import needing_extra


class Loaded(NamedTuple):
    preprocessor: Any
    model: Any
    has_pooler: bool
    """False if the pooler's weights were not published, and so are random."""


def load_model(name: str, revision: str, preprocessor: str, *, unpickle: bool) -> Loaded:
    """`preprocessor` is the name of a class of transformers, such as `AutoTokenizer`."""
    with needing_extra("encoders"):
        import torch
        import transformers

    # Its report of unused heads is noise here; weights that do matter are checked below.
    transformers.logging.set_verbosity_error()
    source = {"revision": revision, "trust_remote_code": False}
    try:
        prepare = getattr(transformers, preprocessor).from_pretrained(name, **source)
        model, report = transformers.AutoModel.from_pretrained(
            name,
            dtype=torch.float32,
            use_safetensors=None if unpickle else True,
            output_loading_info=True,
            **source,
        )
    except Exception as error:  # each library behind the loader has exceptions of its own
        raise UserError(
            f"The encoder '{name}' cannot be loaded: {textwrap.shorten(str(error), 300)}\n"
            "Check its name or folder, its `revision` and the network. If it has no safetensors "
            "weights and you trust it, set `unpickle: true`."
        ) from error
    absent = report["missing_keys"]
    if missing := sorted(key for key in absent if not key.startswith(("pooler.", "decoder."))):
        raise UserError(f"The encoder '{name}' lacks weights such as {missing[0]}. Use another.")
    return Loaded(prepare, model, not any(key.startswith("pooler.") for key in absent))


def commit_of(name: str, revision: str) -> str | None:
    """The commit that `revision` stood for, which names the model's folder in the hub's cache."""
    from huggingface_hub import try_to_load_from_cache

    if Path(name).is_dir():
        return None
    config = try_to_load_from_cache(name, "config.json", revision=revision)
    return Path(config).parent.name if isinstance(config, str) else None
