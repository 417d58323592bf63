"""Find the rated words that every space has.

Which words a model of plain windows has is known from its corpus. So this need not wait for such
a training, and a change to such a model cannot change the words of the other cells. Any other
space may lack words, and is among `spaces`.
"""

from pathlib import Path

from lexprobe.corpus.store import TokenStore
from lexprobe.data.ratings import Ratings
from lexprobe.probe.align import shared_words
from lexprobe.probe.vocabulary import stand_in
from lexprobe.spaces.space import Space
from lexprobe.workflow.job import run


def main(
    ratings: Path, stores: list[Path], spaces: list[Path], settings: list[str], out: Path
) -> None:
    corpora = {store.name: stand_in(TokenStore.open(store)) for store in stores}
    folders = {f"{folder.parent.name}/{folder.name}": folder for folder in spaces}

    def named(name: str) -> Space:
        return Space.load(folders[name]) if name in folders else corpora[name.split("/")[0]]

    shared_words(Ratings.load(ratings), ((name, named(name)) for name in settings)).save(out)


if __name__ == "__main__":
    run(main)
