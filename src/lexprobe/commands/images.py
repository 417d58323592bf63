"""`lexprobe images`."""

from collections.abc import Sequence
from pathlib import Path

from lexprobe.commands.places import check_space_folder
from lexprobe.commands.settings import settle
from lexprobe.commands.sources import names_among
from lexprobe.runtime.threads import available_threads
from lexprobe.spaces.grounded.from_images import space_from_images
from lexprobe.study.images import ImageSettings


def images(sources: Sequence[str], out: Path, changes: Sequence[str], threads: int | None) -> None:
    names = names_among(sources, "images")
    given = {"dataset": names, "path": [one for one in sources if one not in names]}
    (settings,) = settle({"images": (ImageSettings, given)}, changes, ["images.shards"])
    check_space_folder(out, [])
    space = space_from_images(settings, out, threads=threads or available_threads())
    n_unreadable = len(space.meta["unreadable"])
    print(
        f"Wrote {out}: {len(space.words):,} words in {space.dim:,} dimensions, "
        f"from {sum(space.meta['seen'].values()):,} images"
        + (f"; {n_unreadable:,} more cannot be read." if n_unreadable else ".")
    )
