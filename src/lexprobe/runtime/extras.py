"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from lexprobe.runtime.errors import UserError


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Turn a failed import in the block into the command that installs what is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UserError(
            f"These settings need {error.name}, which is not installed. In lexprobe's source "
            f"folder, run: pip install '.[{extra}]'"
        ) from None
