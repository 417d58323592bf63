"""`change`, `coherence` and `cohesion`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from lexprobe.cli.options import AsJson, Changes, Threads, Unpickle, Vectors, WordList, keywords
from lexprobe.cli.printing import interval_text, number_text, print_json

if TYPE_CHECKING:
    import pandas as pd

    from lexprobe.api.change import ChangeResult

N_SHOWN = 15


def change(
    a: Annotated[
        str, Argument(metavar="A", help="The earlier corpus: a file, folder, glob or name.")
    ],
    b: Annotated[str, Argument(metavar="B", help="The later corpus.")],
    model: Annotated[str, Option(metavar="KIND", help="sgns, glove or ppmi.")] = "ppmi",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write tables, a figure and aligned spaces here.")
    ] = None,
    as_json: AsJson = False,
    changes: Changes = None,
    threads: Threads = None,
) -> None:
    """Find the words whose meaning moved, broadened or narrowed between two corpora.

    --set takes the settings of the corpora, the model and the change. Write `a.min_count` for one
    corpus alone. With --out, the same command goes on after an interruption.
    """
    from lexprobe.api.change import change

    result = change(a, b, model, out=out, threads=threads, **keywords(changes))
    if as_json:
        tables = {"moved": result.tables.moved, "breadth": result.tables.breadth}
        print_json(result.summary() | {name: t.to_dict("records") for name, t in tables.items()})
    else:
        _print_change(result)


def coherence(
    vectors: Vectors,
    texts: Annotated[list[str], Argument(metavar="TEXT", help="Files, folders or globs.")],
    as_json: AsJson = False,
    changes: Changes = None,
    threads: Threads = None,
    unpickle: Unpickle = False,
) -> None:
    """Test whether a text's adjacent sentences are more alike than in shuffled order.

    --set takes unit, weights, permutations, confidence and seed, and the texts' format, encoding
    and text_field.
    """
    from lexprobe.api.texts import coherence

    results = coherence(
        vectors, texts, threads=threads, unpickle=unpickle, **keywords(changes)
    ).texts
    if as_json:
        print_json([asdict(result) for result in results])
        return
    print(f"{'coherence':>9}  {'shuffled':>9}  {'effect':>9}  {'p':>9}  sentences  tokens  text")
    with_several = {result.file for result in results if result.number > 1}
    for one in results:
        scores = [number_text(one.score), number_text(one.baseline), number_text(one.effect, ".2f")]
        cells = [*scores, number_text(one.p, ".3g"), f"{one.n_sentences_used}/{one.n_sentences}"]
        name = f"{one.file} #{one.number}" if one.file in with_several else one.file
        coverage = f"{one.n_tokens_used / one.n_tokens:6.0%}"
        print(*(f"{cell:>9}" for cell in cells), coverage, name, sep="  ")


def cohesion(
    vectors: Vectors,
    words: Annotated[list[str] | None, Argument(metavar="WORD", help="The list.")] = None,
    word_list: WordList = None,
    prefix: Annotated[
        str | None, Option(metavar="LETTERS", help="Take all words that begin so, such as gl.")
    ] = None,
    suffix: Annotated[
        str | None, Option(metavar="LETTERS", help="Take all words that end so, such as ump.")
    ] = None,
    as_json: AsJson = False,
    changes: Changes = None,
    unpickle: Unpickle = False,
) -> None:
    """Test whether a list's words are more alike than random words of the same frequencies.

    Forms of one word, such as glow and glowing, count once. --set takes merge, match, language,
    permutations, confidence and seed.
    """
    from lexprobe.api.texts import cohesion

    found = cohesion(
        vectors,
        words or [],
        word_list=word_list,
        prefix=prefix,
        suffix=suffix,
        unpickle=unpickle,
        **keywords(changes),
    )
    result = found.test
    if as_json:
        print_json(asdict(result))
        return
    n_merged = result.n_total - result.n_used - len(result.missing)
    print(
        f"Words: {', '.join(result.words)}\n"
        f"Used {result.n_used} of {result.n_total}: {len(result.missing)} without a vector, "
        f"{n_merged} as forms of another.\n"
        f"Mean {result.measure} similarity: {number_text(result.score)}\n"
        f"Random lists: {number_text(result.baseline)}, with {100 * found.confidence:g}% in "
        f"[{number_text(result.low)}, {number_text(result.high)}]\n"
        f"Effect: {number_text(result.effect, '.2f')} standard deviations, "
        f"p = {number_text(result.p, '.3g')}"
    )


def _print_change(result: ChangeResult) -> None:
    from lexprobe.spaces.words.lookup import find_typed
    from lexprobe.stats.significance import FALSE_DISCOVERY_RATE
    from lexprobe.tasks.change.tables import broader_and_narrower

    tables, space, settings = result.tables, result.aligned[0], result.settings
    summary = tables.summary.iloc[0]
    start = (
        f"Compared {summary['n_compared']:,} words. Their median distance is "
        f"{summary['median_distance']:.3f}"
    )
    if tables.tested:
        print(
            f"{start}, and {summary['median_expected']:.3f} between random splits of "
            f"{summary['unit']}s.\nDiscoveries are at q <= {FALSE_DISCOVERY_RATE:g}, with "
            f"{100 * settings.confidence:g}% intervals."
        )
        _print_words("Moved beyond the control", tables.leading(), "excess")
    else:
        print(f"{start}.\n{tables.why_untested()}")
        _print_words("Furthest apart for their frequency", tables.leading()[:N_SHOWN], "excess")
    moved = tables.moved
    asked = moved[moved["word"].isin([find_typed(word, space) for word in settings.words])]
    if not asked.empty:
        _print_words("Asked for", asked, "excess", len(asked))
    if tables.tested:
        broader, narrower = broader_and_narrower(tables.breadth)
        _print_words("Broader in b", broader, "broadening")
        _print_words("Narrower in b", narrower, "broadening")


def _print_words(title: str, table: pd.DataFrame, score: str, n: int = N_SHOWN) -> None:
    print(f"\n{title}: {len(table):,}")
    rows = table.head(n).to_dict("records")
    width = max((len(row["word"]) for row in rows), default=0)
    for row in rows:
        numbers = f"{number_text(row[score]):>6}"
        if interval := interval_text(row["low"], row["high"]):
            numbers += f" {interval}  q = {number_text(row['q'], '.2g')}"
        print(f"  {row['word']:<{width}}  {numbers}")
        for side in ("a", "b"):
            if neighbours := row.get(f"neighbours_{side}"):
                print(f"    {side}: {neighbours}")
