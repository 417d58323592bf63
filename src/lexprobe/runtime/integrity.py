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


def checksum(path: Path, n_bytes: int) -> str:
    """The CRC-32 of the file's first bytes, as eight hexadecimal digits."""
    buffer, value = memoryview(bytearray(_BYTES_AT_ONCE)), 0
    with path.open("rb", buffering=0) as file:
        while n_bytes > 0 and (n_read := file.readinto(buffer[:n_bytes])):
            value, n_bytes = crc32(buffer[:n_read], value), n_bytes - n_read
    return f"{value:08x}"


def record_of(path: Path) -> Record:
    size = path.stat().st_size
    return {"bytes": size, "crc32": checksum(path, size)}


def check_records(folder: Path, records: Mapping[str, Record]) -> None:
    for name, record in records.items():
        file = folder / name
        if (size := file.stat().st_size) != record["bytes"]:
            raise damaged(file, f"it has {size:,} bytes, and had {record['bytes']:,}")
        if checksum(file, size) != record["crc32"]:
            raise damaged(file, "its content has changed since it was written")
