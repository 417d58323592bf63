"""The templates of both pages, and the one way by which a value gets into them."""

import json
from collections.abc import Callable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from lexprobe import __version__
from lexprobe.report import wording as names


def environment(shown: Callable[[Any], Any] = lambda value: value) -> Environment:
    """Each value passes through `shown` before it is written, whether as text or as JSON."""
    templates = Environment(
        loader=PackageLoader("lexprobe.report"),
        autoescape=True,
        finalize=shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_function"] = lambda value, **_: json.dumps(
        shown(value), separators=(",", ":"), ensure_ascii=False, allow_nan=False
    )
    templates.filters |= {"number": names.number, "count": "{:,.0f}".format}
    templates.globals |= {
        "version": __version__,
        "interval": names.interval,
        "counted": names.counted,
    }
    return templates
