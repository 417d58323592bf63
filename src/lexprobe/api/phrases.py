"""From the options of `neighbours` to a model of composition."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from lexprobe.api.settings import Change, kind_named, settle
from lexprobe.compose.phrases.composer import Composer
from lexprobe.compose.phrases.observed import load_observed
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.space import Space
from lexprobe.study.composition import PhraseModel, is_fitted


def composer_for(
    space: Space, kind: str, changes: Sequence[Change], phrases: Path | None
) -> Composer:
    kinds = {model.model_fields["kind"].default: model for model in get_args(PhraseModel)}
    (model,) = settle(changes, composition=kind_named(kind, kinds, "--compose"))
    if not is_fitted(model):
        if phrases is not None:
            raise UserError(
                "--phrases has no effect, since nothing is fitted. Leave it out, or give "
                "--compose lexical_function."
            )
        return Composer(space, model)
    if phrases is None:
        other = ", or give --set weights=0.4,0.6" if kind == "weighted" else ""
        raise UserError(
            f"--compose {kind} is fitted to the phrases of a parsed corpus. Run a study with such "
            f"a model under `composition:`, and give --phrases "
            f"results/<name>/phrases/<corpus>/<model>{other}."
        )
    return Composer(space, model, load_observed(phrases, space))
