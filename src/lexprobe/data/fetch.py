"""Downloads of catalogued data sets into the user's cache."""

import hashlib
import logging
import lzma
import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from time import sleep, time
from typing import BinaryIO

from lexprobe.data import catalogue
from lexprobe.data.catalogue import mismatch
from lexprobe.data.dataset import File
from lexprobe.data.text import refuse_web_page
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import staged
from lexprobe.runtime.progress import log

# A host that says "later" gets two minutes. Silence more often means that there is no network.
_LATER = {408, 429, 500, 502, 503, 504}
_RETRIES_IF_BUSY, _RETRIES_IF_BROKEN = 7, 2
_LONGEST_WAIT = 600


def fetch_if_absent(name: str) -> None:
    """Commands call this. A job does not, since a cluster's nodes may have no network."""
    if catalogue.find(name) is None:
        fetch(name)


def fetch(name: str, timeout: float = 30) -> list[Path]:
    """The data set's checked files, downloaded if this machine lacks them.

    A request is given up after `timeout` seconds of silence. Finished files and parts stay.
    """
    dataset = catalogue.entry(name)
    targets = catalogue.destination(name)
    found = catalogue.find(name)
    if found and (found != targets or not dataset.downloadable):  # the user's own, never replaced
        _check_present(name, found)
        return found
    if not dataset.downloadable:
        raise UserError(f"'{name}' cannot be downloaded. {catalogue.how_to_get(name)}")
    for file, target in zip(dataset.files, targets, strict=True):
        if _is_whole(target, file):
            continue
        if os.environ.get("LEXPROBE_OFFLINE", "").lower() not in ("", "0", "false", "no"):
            raise UserError(
                f"'{name}' is not on this machine, and LEXPROBE_OFFLINE forbids downloads. "
                f"{catalogue.how_to_get(name)}"
            )
        log.info("Downloading %s of '%s'. Terms: %s.", file.name, name, dataset.terms)
        failures = []
        for urls in file.mirrors:
            try:
                _download(urls, file, target, timeout)
                break
            except UserError as error:
                failures.append(f"\n  {error}")
        else:
            raise UserError(
                f"Could not download '{name}':{''.join(failures)}\n{catalogue.how_to_get(name)}"
            )
        _discard_parts(chain(*file.mirrors), target)
    return targets


def _check_present(name: str, paths: list[Path]) -> None:
    dataset = catalogue.entry(name)
    if dataset.pattern is None:
        catalogue.locate(name, checked=True)
    elif dataset.files and (
        [path.name for path in paths] != sorted(file.name for file in dataset.files)
        or any(mismatch(paths[0].with_name(file.name), file) for file in dataset.files)
    ):
        log.info("Your copy of '%s' differs from the one behind the documented results.", name)


def _is_whole(target: Path, file: File) -> bool:
    try:
        return mismatch(target, file) is None
    except UserError:  # absent or damaged
        return False


def _download(urls: Sequence[str], file: File, target: Path, timeout: float) -> None:
    with staged(target) as draft:
        # The fastest preset: the checksum is of the content, so the packing need not match.
        is_packed = target.suffix == ".xz"
        with lzma.open(draft, "wb", preset=0) if is_packed else draft.open("wb") as joined:
            for url in urls:
                with _open_part(url, target, draft.parent, timeout) as part:
                    shutil.copyfileobj(part, joined)
        if problem := mismatch(draft, file):
            _discard_parts(urls, target)  # any of them may be the bad one
            raise UserError(f"{file.name} from {urls[0]} has {problem}.")


def _kept_part(url: str, target: Path) -> Path:
    return target.with_name(f".{hashlib.sha256(url.encode()).hexdigest()[:32]}.part")


def _discard_parts(urls: Iterable[str], target: Path) -> None:
    for url in urls:
        _kept_part(url, target).unlink(missing_ok=True)


def _open_part(url: str, target: Path, scratch: Path, timeout: float) -> BinaryIO:
    """An open file, since another fetch that finishes `target` first discards its parts."""
    kept = _kept_part(url, target)
    with suppress(FileNotFoundError):
        return kept.open("rb")
    _retrieve(url, new := scratch / kept.name, timeout)
    with new.open("rb") as stream:
        refuse_web_page(url, stream.peek())
    part = new.open("rb")
    shutil.move(new, kept)
    return part


def _retrieve(url: str, path: Path, timeout: float) -> None:
    import pooch  # slow to import, and seldom needed

    pooch.get_logger().setLevel(logging.WARNING)
    downloader = pooch.HTTPDownloader(timeout=timeout, chunk_size=1 << 16)
    for retries in count():
        try:
            pooch.retrieve(url, None, fname=path.name, path=path.parent, downloader=downloader)
            return
        except OSError as error:
            if type(error).__module__ == "builtins":  # the disk's fault, not the mirror's
                raise
            cause: BaseException = error
            while inner := cause.__cause__ or cause.__context__:  # the innermost says it briefly
                cause = inner
            failure = f"{url} failed: {cause}"
            if (wait := _wait_after(error, retries)) is None:
                raise UserError(failure) from error
            if wait > _LONGEST_WAIT:
                raise UserError(f"{failure}. Try again in {wait / 60:.0f} minutes.") from error
        log.info("%s. Trying again in %.0f s.", failure, wait)
        sleep(wait)


def _wait_after(error: OSError, retries: int) -> float | None:
    """Seconds until the next try, which double each time, or None if there is to be none."""
    from email.utils import mktime_tz, parsedate_tz  # commands that find their data skip it

    backoff = 2.0**retries
    if (response := getattr(error, "response", None)) is None:
        return backoff if retries < _RETRIES_IF_BROKEN else None
    if response.status_code not in _LATER or retries >= _RETRIES_IF_BUSY:
        return None
    asked = response.headers.get("Retry-After", "").strip()
    if date := parsedate_tz(asked):
        return max(backoff, mktime_tz(date) - time())
    return max(backoff, int(asked)) if asked.isdecimal() else backoff
