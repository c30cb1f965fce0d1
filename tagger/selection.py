"""Select the spans to tag among the lemma candidates."""

import polars as pl


def select_content_spans(scored_candidates: pl.DataFrame) -> pl.DataFrame:
    """Return the `scored_candidates` that are forced or have `p_any` > 0.5, without overlaps.

    The longer span is kept, as `ice cream` rather than `ice`, or on a tie the earlier.
    """
    columns = (
        scored_candidates[name].to_list() for name in ("first", "last", "p_any", "is_forced")
    )
    rows = [*zip(*columns, strict=True)]
    spans = {(first, last) for first, last, p_any, is_forced in rows if p_any > 0.5 or is_forced}
    covered_tokens: set[int] = set()
    kept_spans = set()
    for first, last in sorted(spans, key=lambda span: (span[0] - span[1], span[0])):
        if covered_tokens.isdisjoint(range(first, last + 1)):
            covered_tokens.update(range(first, last + 1))
            kept_spans.add((first, last))
    return scored_candidates[[index for index, row in enumerate(rows) if row[:2] in kept_spans]]


def select_target_spans(
    lemma_candidates: pl.DataFrame, words: pl.DataFrame, targets: pl.DataFrame
) -> pl.DataFrame:
    """Return the `lemma_candidates` of each of `targets`, with its columns and `n_matches`.

    A row of `targets` has a unique `use`, a `sentence`, and the spelling `target`. An exact match
    is selected with all its candidates, since *ground* may be a form of *grind*.
    """
    matches = (
        lemma_candidates.with_columns(words["sentence"].gather(lemma_candidates["first"]))
        .join(targets, "sentence", maintain_order="left_right")
        .with_columns(is_exact=pl.col("spelling") == pl.col("target"))
        .filter(pl.col("is_exact") | (pl.col("base_form") == pl.col("target")))
    )
    return select_occurrences(matches, words)


def select_occurrences(matches: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """Return the `matches` of one span per `use`: the first that `is_exact`, or else the first.

    If `matches` has a character `offset` that is not null, the span must contain it.
    """
    if "offset" in matches.columns:
        start, end = words["start"].gather(matches["first"]), words["end"].gather(matches["last"])
        matches = matches.filter(pl.col("offset").is_between(start, end, "left").fill_null(True))
    best_match = pl.col("first").sort_by(~pl.col("is_exact"), "first").first().over("use")
    return (
        matches.with_columns(n_matches=pl.col("first").n_unique().over("use"))
        .filter(pl.col("first") == best_match)
        .drop("is_exact")
    )
