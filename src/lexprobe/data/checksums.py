"""Is a file the one that the catalogue describes?"""

import hashlib
from pathlib import Path

from lexprobe.data.dataset import File
from lexprobe.data.text import open_bytes, refuse_web_page
from lexprobe.runtime.errors import UserError


def mismatch(path: Path, file: File) -> str | None:
    """How the content differs from the catalogue's, or None if it does not."""
    digest = hashlib.sha256()
    with open_bytes(path) as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    if digest.hexdigest() in (file.sha256, file.other_sha256):
        return None
    return f"a wrong checksum: its SHA-256 is {digest.hexdigest()}, not {file.sha256}"


def check_copy(path: Path, file: File) -> None:
    """Refuse a local file that stands under a catalogue name with other content."""
    if problem := mismatch(path, file):
        with open_bytes(path) as stream:
            refuse_web_page(path, stream.read(1000))
        raise UserError(
            f"{path} has {problem}. Delete it and get it again. To use an edited copy, "
            "give its path instead of the catalogue name."
        )
