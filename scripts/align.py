"""Find the rated words that every space has.

Which words a model of plain windows has is known from its corpus. So this need not wait for such
a training, and a change to such a model cannot change the words of the other cells. Any other
space may lack words, and is among `spaces`.
"""

from itertools import chain
from pathlib import Path

from lexprobe.corpus.store import TokenStore
from lexprobe.data.ratings import Ratings
from lexprobe.spaces.space import Space
from lexprobe.tasks.ratings.align import shared_words
from lexprobe.tasks.ratings.stand_in import stand_in
from lexprobe.workflow.script import run


def main(ratings: Path, stores: list[Path], spaces: list[Path], out: Path) -> None:
    corpora = ((store.name, stand_in(TokenStore.open(store))) for store in stores)
    others = ((f"{folder.parent.name}/{folder.name}", Space.load(folder)) for folder in spaces)
    shared_words(Ratings.load(ratings), chain(corpora, others)).save(out)


if __name__ == "__main__":
    run(main)
