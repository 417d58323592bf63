"""Downloads of catalogued data sets into the user's cache."""

import logging
import lzma
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

import pooch

from lexprobe.data import catalogue
from lexprobe.data.checksums import check_copy, mismatch
from lexprobe.data.dataset import File
from lexprobe.data.text import refuse_web_page
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import staged
from lexprobe.runtime.progress import log


def fetch(name: str, timeout: float = 30) -> list[Path]:
    """The data set's checked files, downloaded if this machine lacks them.

    A source is given up after `timeout` seconds of silence. Files that are finished stay.
    """
    dataset = catalogue.entry(name)
    targets = catalogue.destination(name)
    found = catalogue.find(name)
    if found and found != targets:  # the user's own files, which are never replaced
        _check_present(name, found)
        return found
    if not dataset.downloadable:
        if found:
            return found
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
        for urls in file.sources:
            try:
                _download(urls, file, target, timeout)
                break
            except UserError as error:
                failures.append(f"\n  {error}")
        else:
            raise UserError(
                f"Could not download '{name}':{''.join(failures)}\n{catalogue.how_to_get(name)}"
            )
    return targets


def _check_present(name: str, paths: list[Path]) -> None:
    dataset = catalogue.entry(name)
    if dataset.pattern is None:
        for path, file in zip(paths, dataset.files, strict=True):
            check_copy(path, file)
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
    pooch.get_logger().setLevel(logging.WARNING)
    with staged(target) as draft:
        # The fastest preset: the checksum is of the content, so the packing need not match.
        is_packed = target.suffix == ".xz"
        with lzma.open(draft, "wb", preset=0) if is_packed else draft.open("wb") as joined:
            for url in urls:
                part = _retrieve(url, draft.with_name(f"{draft.name}.part"), timeout)
                with part.open("rb") as stream:
                    refuse_web_page(url, stream.peek())
                    shutil.copyfileobj(stream, joined)
                part.unlink()
        if problem := mismatch(draft, file):
            raise UserError(f"{file.name} from {urls[0]} has {problem}.")


def _retrieve(url: str, path: Path, timeout: float) -> Path:
    downloader = pooch.HTTPDownloader(timeout=timeout, chunk_size=1 << 16)
    try:
        pooch.retrieve(url, None, fname=path.name, path=path.parent, downloader=downloader)
    except OSError as error:
        if type(error).__module__ == "builtins":  # the disk's fault, not the source's
            raise
        cause: BaseException = error
        while inner := cause.__cause__ or cause.__context__:  # the innermost says it briefly
            cause = inner
        raise UserError(f"{url} failed: {cause}") from error
    return path
