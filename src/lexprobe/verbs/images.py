"""The command that makes a visual space."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from lexprobe.verbs.options import Changes, Threads

app = Typer()


@app.command()
def images(
    sources: Annotated[
        list[str], Argument(metavar="IMAGES", help="Folders, globs, archives or catalogue names.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The space's folder.")],
    changes: Changes = None,
    threads: Threads = None,
) -> None:
    """Make word vectors from images.

    An image's word is the name of its sub-folder, as in dog/1.jpg, or else its own, as in
    dog_1.jpg. It is described by SIFT and colour, or with --set encoder=NAME by a Hugging Face
    model. An image that cannot be read is named and left out.
    """
    from lexprobe.commands.images import images

    images(sources, out, changes or [], threads)
