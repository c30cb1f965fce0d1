"""Group the senses of each word into meanings, entries and trees, and mine regular patterns."""

from pathlib import Path

DATA_DIRECTORY = Path(__file__).with_name("data")
# The corpus counts that give `general` its word frequencies, and their credits.
COUNTS, COUNTS_SOURCES = "counts.parquet", "counts-sources.tsv"
LABEL_FILES = ("senses", "meanings", "words")

# The default of `settings.link_threshold`, which gives the labelled meanings.
# The view `overridden_links` repeats it.
LINK_THRESHOLD = 0.77
# The threshold that gives the labelled entries. The view `homonym_clusters` repeats it.
ENTRY_THRESHOLD = 0.5

# The sources of `sense_counts` that a build fills, in order of preference. Others are the user's.
GENERAL, WORDNET, SEMCOR, CORPUS = BUILT_SOURCES = "general", "wordnet", "semcor", "corpus"


def get_label_path(name: str, directory: Path | None = None) -> Path:
    """Return the path of the label file `name` in `directory`, by default of the shipped one."""
    return (directory or DATA_DIRECTORY / "labels") / f"{name}.tsv"


def describe_count_source(source: str) -> str:
    """Return the name of `source`, a source of `sense_counts`, with a short description."""
    descriptions = {
        GENERAL: "a model-labelled estimate for general English",
        SEMCOR: "the tags that people gave SemCor",
        WORDNET: "the wordnet's own counts",
        CORPUS: "the tags of your corpus",
    }
    return f"`{source}`, {descriptions.get(source, 'counts that you stored')}"
