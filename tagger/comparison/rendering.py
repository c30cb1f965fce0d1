"""Format the result of `compare` for a terminal."""

from collections.abc import Iterator
from textwrap import shorten

import polars as pl

from polysemy.database.sql import Row
from polysemy.formatting import format_count, wrap_text
from polysemy.tabular.aligned import format_table

MIN_DISPLAYED_SHARE = 0.02  # in any source
MAX_DESCRIPTION_CHARACTERS = 68


def format_words(words: pl.DataFrame) -> Iterator[str]:
    """Yield a table of `words`. Below each row are the senses that gain and lose most."""
    header = ["lemma", "n_a", "n_b", "divergence", "95% interval", "p", "q", "unlisted"]
    rows = [
        (
            word["lemma"],
            round(word["n_a"]),
            round(word["n_b"]),
            f"{word['divergence']:.2f}",
            _format_optional("{:.2f} to {:.2f}", word["divergence_low"], word["divergence_high"]),
            _format_optional("{:.2g}", word["p_value"]),
            _format_optional("{:.2g}", word["q_value"]),
            _format_optional("{:.0%} to {:.0%}", word["unlisted_a"], word["unlisted_b"]),
        )
        for word in words.iter_rows(named=True)
    ]
    lines = list(format_table(header, rows))
    yield from lines[:2]
    for line, word in zip(lines[2:], words.iter_rows(named=True), strict=True):
        yield line
        for side, sign in (("gain", "+"), ("loss", "-")):
            if key := word[f"{side}_sense_key"]:
                change = f"{sign}{word[side]:.0%}"
                yield wrap_text(word[f"{side}_definition"] or key, f"  {change:>5}  ")


def format_senses(senses: pl.DataFrame) -> Iterator[str]:
    """Yield a table for each lemma of `senses`, with a row per sense and a column per source."""
    for index, word in enumerate(senses.partition_by("lemma")):
        sources = word.unique("source", keep="first", maintain_order=True)
        displayed_senses = select_common_senses(word).partition_by("sense_key")
        rows = [
            (describe_sense(sense.row(0, named=True)), *_format_column("{:.0%}", sense["share"]))
            for sense in displayed_senses
        ]
        if omitted_count := word["sense_key"].n_unique() - len(displayed_senses):
            rows.append((f"({format_count(omitted_count, 'rarer sense')})", *[""] * len(sources)))
        rows += [
            (title, *_format_column(template, sources[name]))
            for title, name, template in (
                ("uses", "n_word", "{:,.0f}"),
                ("texts", "n_texts", "{:,}"),
                ("divergence from the preceding source", "divergence", "{:.2f}"),
                ("p", "p_value", "{:.2g}"),
            )
            if sources[name].count()
        ]
        if index:
            yield ""
        yield from format_table([word["lemma"][0], *sources["source"]], rows)


def select_common_senses(word: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of the senses of one `word` that reach MIN_DISPLAYED_SHARE in a source."""
    return word.filter(pl.col("share").max().over("sense_key") >= MIN_DISPLAYED_SHARE)


def describe_sense(sense: Row) -> str:
    """Return the part of speech, the meaning's label and the start of the definition."""
    parts = sense["pos"] and f"{sense['pos']}.", sense["label"] and f"{sense['label']}:"
    description = " ".join(filter(None, (*parts, sense["definition"] or sense["sense_key"])))
    return shorten(description, MAX_DESCRIPTION_CHARACTERS, placeholder="…")


def _format_column(template: str, values: pl.Series) -> list[str]:
    return [_format_optional(template, value) for value in values]


def _format_optional(template: str, *values: float | None) -> str:
    return "" if None in values else template.format(*values)
