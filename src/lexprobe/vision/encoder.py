"""An image as the pooled state of a pretrained Hugging Face model."""

import textwrap

import numpy as np
from PIL import Image

from lexprobe.runtime.arrays import Float32s, Floats
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.hub import HubModel
from lexprobe.study.images import ImageSettings
from lexprobe.vision.describe import Describer
from lexprobe.vision.pixels import on_white

_SIDE_FOR_PROCESSOR = 512


def encoder_describer(settings: ImageSettings, codebook: Float32s | None) -> Describer:
    """A word's vector is the mean of its images' unit vectors, at length 1.

    Images go through one at a time, and torch has one thread: a batch would change the sums.
    """
    source = HubModel.for_images(settings)
    processor, whole, has_pooler = source.load()
    import torch

    model = getattr(whole, "vision_model", whole).eval()  # of a model of text and images
    side = settings.size or _SIDE_FOR_PROCESSOR
    as_it_is = {"do_resize": False, "do_center_crop": False} if settings.size else {}

    def describe(image: Image.Image) -> Floats:
        torch.set_num_threads(1)
        pixels = processor(on_white(image, side, side), return_tensors="pt", **as_it_is)
        with torch.inference_mode():
            output = model(**pixels)
        pooled = output.get("pooler_output") if has_pooler else None
        state = output.last_hidden_state[0, 0] if pooled is None else pooled
        return _unit(state.numpy().ravel().astype(np.float64))

    try:
        describe(Image.new("RGBA", (side, side), "grey"))
    except (AttributeError, RuntimeError, TypeError, ValueError) as error:
        raise UserError(
            f"'{settings.encoder}' cannot encode an image: {textwrap.shorten(str(error), 300)}\n"
            "Remove `size` if the model has a fixed one, or use another model."
        ) from error
    return Describer(side, describe, _unit, {"version": source.commit()})


def _unit(vector: Floats) -> Floats:
    return vector / (float(np.linalg.norm(vector)) or 1.0)
