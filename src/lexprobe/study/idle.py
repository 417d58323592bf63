"""Keys that other settings leave without effect. They are refused, as likely mistakes."""

from collections.abc import Collection, Mapping, Set

from pydantic import BaseModel


def changed_keys(settings: BaseModel) -> set[str]:
    """By value, since a resolved study gives every key."""
    return set(settings.model_dump(exclude_defaults=True))


def refuse_idle(keys: Set[str], reason: str) -> None:
    """Raise a `ValueError` if there are any. `reason` is as in `with method: svd`."""
    if keys:
        raise ValueError(f"'{min(keys)}' has no effect {reason}. Remove it.")


def unread_keys(readers: Mapping[str, Collection[str]], setting: str, value: str) -> dict[str, str]:
    """For `Sweepable.idle`. `readers` has, for each key, the values of `setting` that use it."""
    return {key: f"{setting}: {value}" for key, values in readers.items() if value not in values}
