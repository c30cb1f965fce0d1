"""Write the batch files that labellers read."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from polysemy.training.labelling.answers import BATCH_SUFFIX

LINES_PER_BATCH = 950


def write_batches(
    directory: Path, lines_by_lemma: Mapping[str, list[str]], header: str = ""
) -> list[Path]:
    """Write the words in their order, into files numbered after those in `directory`.

    `header` is the first line of each file. Return the paths of the new files.
    """
    directory.mkdir(parents=True, exist_ok=True)
    first_number = len([*directory.glob(f"*{BATCH_SUFFIX}")]) + 1
    paths = []
    for number, lines in enumerate(_split_into_batches(lines_by_lemma.items()), first_number):
        paths.append(directory / f"{number:03}{BATCH_SUFFIX}")
        with paths[-1].open("x", encoding="utf-8") as batch_file:
            print(*filter(None, [header, *lines]), sep="\n", file=batch_file)
    return paths


def _split_into_batches(words: Iterable[tuple[str, list[str]]]) -> Iterator[list[str]]:
    batch: list[str] = []
    for lemma, lines in words:
        batch += [f"# {lemma}", *lines]
        if len(batch) >= LINES_PER_BATCH:
            yield batch
            batch = []
    if batch:
        yield batch
