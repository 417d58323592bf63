"""Getting files onto the disk, and noticing those that were cut or zero-filled all the same."""

import errno
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from zlib import crc32

from lexprobe.runtime.errors import UserError

_BYTES_AT_ONCE = 1 << 16

Record = dict[str, int | str]


def damaged(file: Path, why: str) -> UserError:
    return UserError(
        f"{file} is damaged: {why}. Copy its folder again from a good copy, or run the command or "
        "study that made it again."
    )


def flush(paths: Iterable[Path]) -> None:
    """Wait until these files, or these folders' lists of names, would outlast a power cut."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:  # some file systems cannot flush, or not a folder
            if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.ENOSYS, errno.EBADF):
                raise
        finally:
            os.close(descriptor)


def checksum(path: Path) -> str:
    """The file's CRC-32, as eight hexadecimal digits. It finds damage at the speed of the disk."""
    buffer, value = memoryview(bytearray(_BYTES_AT_ONCE)), 0
    with path.open("rb", buffering=0) as file:
        while n_read := file.readinto(buffer):
            value = crc32(buffer[:n_read], value)
    return f"{value:08x}"


def record_of(path: Path) -> Record:
    return {"bytes": path.stat().st_size, "crc32": checksum(path)}


def check_records(folder: Path, records: Mapping[str, Record]) -> None:
    for name, record in records.items():
        file = folder / name
        if (size := file.stat().st_size) != record["bytes"]:
            raise damaged(file, f"it has {size:,} bytes, and had {record['bytes']:,}")
        if checksum(file) != record["crc32"]:
            raise damaged(file, "its content has changed since it was written")
