"""The file of one learner's held-out predictions of the ratings."""

from pathlib import Path

import numpy as np
import pandas as pd

from lexprobe.data.output import read_csv, write_csv
from lexprobe.runtime.arrays import Floats
from lexprobe.runtime.errors import UserError
from lexprobe.tasks.ratings.align import Alignment


def write_predictions(path: Path, alignment: Alignment, values: Floats) -> None:
    """The file has the words in the order of the ratings' own table."""
    ratings = alignment.ratings
    frame = pd.DataFrame(values, columns=ratings.attributes)
    frame.insert(0, "word", ratings.words, allow_duplicates=True)
    write_csv(path, frame.iloc[np.argsort(alignment.rows)])


def read_predictions(path: Path, alignment: Alignment) -> Floats:
    """The values that `write_predictions` was given."""
    frame, ratings = read_csv(path, text_columns=["word"]), alignment.ratings
    words = [alignment.rated_words[row] for row in sorted(alignment.rows)]
    if (frame["word"].tolist(), list(frame.columns[1:])) != (words, ratings.attributes):
        raise UserError(f"{path} does not match the study's ratings. Delete it and run again.")
    return frame.iloc[:, 1:].to_numpy(dtype=np.float64)[np.argsort(np.argsort(alignment.rows))]
