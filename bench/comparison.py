"""The calibration and power of `compare`, on simulated and on real tags.

A *token table* has one row per token and sense: `token`, `document`, `sentence`, `lemma`,
`sense_key` and the probability `n`. Each trial assigns tokens to two sources and to texts, and
runs the product's own SQL and statistics on them.
"""

import tempfile
from pathlib import Path

import duckdb
import numpy as np
import polars as pl

from polysemy.database.sql import read_sql_file
from polysemy.lexicon.session import Session
from polysemy.tagger.batches import load_tagger
from polysemy.tagger.comparison.compare import compare_words
from polysemy.tagger.comparison.sources import Sources
from polysemy.tagger.count_storage import store_counts
from polysemy.tagger.inputs import build_numbered_texts
from polysemy.tagger.source_counter import SourceCounter, count_by_text
from polysemy.tagger.text_tagging import tag_texts

NULL_TRIALS = 5
PLANTED_WORDS = 600
FREQUENT_WORD_USES = 20  # in each source
ABSTRACT_COUNT = 500
# The simulated tagger's logit is the log prior, plus a signal for the gold sense, plus Gaussian
# noise for the token and for its document. The latter makes errors repeat within a text.
GOLD_SIGNAL, TOKEN_NOISE, DOCUMENT_NOISE = 1.7, 1.3, 0.75
# The shares of the rising sense in a and b, the uses in each source, and the uses per text.
PLANTED_SHIFTS = (
    (0.35, 0.65, 100, 1),
    (0.35, 0.65, 100, 5),
    (0.35, 0.65, 100, 20),
    (0.35, 0.65, 50, 1),
    (0.1, 0.4, 100, 1),
    (0.0, 0.3, 100, 1),
    (0.0, 1.0, 8, 1),
    (0.5, 0.5, 100, 1),
)
GOLD_QUERY = """
    select document_id as document, sentence, senses.lemma, senses.pos, sense_key as gold
    from token_senses join tokens using (document_id, position) join senses using (sense_key)
    join documents using (document_id)
    where tag_number = 1 and is_fully_tagged and not tokens.is_name
    window word as (partition by senses.lemma, senses.pos)
    qualify count(*) over word >= 20 and min(sense_key) over word < max(sense_key) over word
    order by document_id, position
"""
FICTION_QUERY = """
    select string_agg(replace(form, '_', ' '), ' ' order by position) as text from tokens
    where document_id like 'br-k%' group by document_id order by document_id
"""


def build_token_table(candidates):
    """Return the token table of `candidates`, with the probabilities that `tag` would store."""
    span = pl.struct("text", "sentence", "first").rank("dense")
    candidates = candidates.with_columns(source=pl.lit(""), text_id=span)
    origins = candidates.select("text_id", "sentence", document="text").unique()
    counts = count_by_text(candidates).join(origins, "text_id").rename({"text_id": "token"})
    return counts.drop("source").sort("token", "sense_key")


def simulate_tags(connection, generator):
    """Return a token table for SemCor's ambiguous words, and each token's `gold` sense."""
    tokens = connection.sql(GOLD_QUERY).pl().with_row_index("first")
    senses = tokens.group_by("lemma", "pos", sense_key="gold").len().sort("sense_key")
    rows = tokens.join(senses, ["lemma", "pos"], maintain_order="left_right")
    pair_index = rows.select(pl.struct("document", "sense_key").rank("dense")).to_series()
    noise = TOKEN_NOISE * generator.normal(size=len(rows))
    noise += DOCUMENT_NOISE * generator.normal(size=len(rows) + 1)[pair_index]
    is_gold = pl.col("sense_key") == pl.col("gold")
    odds = (pl.col("len").log() + GOLD_SIGNAL * is_gold + pl.lit(pl.Series(noise))).exp()
    rows = rows.with_columns(odds=odds).with_columns(
        p=pl.col("odds") / pl.col("odds").sum().over("first"), p_unlisted=0.0, text="document"
    )
    accuracy = rows.group_by("first").agg(is_gold.get(pl.col("p").arg_max()))["sense_key"].mean()
    print(f"\nSimulated tags of {len(tokens):,} ambiguous tokens, {accuracy:.0%} of them correct")
    gold = tokens.select("gold", token=pl.struct("document", "sentence", "first").rank("dense"))
    return build_token_table(rows).join(gold, "token", maintain_order="left")


def tag_and_store(db, name, documents):
    """Store the strings `documents` as the source `name`, and return their token table."""
    with Session(db) as session, tempfile.TemporaryDirectory() as directory:
        results = tag_texts(load_tagger(session.connection), build_numbered_texts(documents))
        candidates = pl.concat(result.candidates for result in results)
        counter = SourceCounter(name, Path(directory))
        counter.add_batch(candidates)
        store_counts(session, name, counter.estimate_counts(), replace=True)
    return build_token_table(candidates)


def compare_tokens(tokens):
    """Return the comparison of the `source` a with b. `tokens` also has a `text_id`."""
    with duckdb.connect() as connection, tempfile.TemporaryDirectory() as directory:
        file = Path(directory, "counts.parquet")
        tokens.select("source", "text_id", "lemma", "sense_key", "n").write_parquet(file)
        connection.execute(read_sql_file("sql/2_tables/7_text_counts"))
        connection.execute(read_sql_file("tagger/store_text_counts"), {"files": [str(file)]})
        return compare_words(connection, Sources(["a", "b"], is_per_text=True), None)


def build_null_designs(document_count):
    """Return, by name, expressions that assign tokens to a source (true for a) and to a text.

    `rank` is a document's index in a random order, and `index` in the original one, in which
    neighbours have the same genre. `block_rank` is the random index of a run of such neighbours.
    """
    rank, block_rank = pl.col("rank"), pl.col("block_rank")
    is_first_half = rank < document_count // 2
    return {
        "random halves": (is_first_half, rank, 1),
        "each use repeated 5 times": (is_first_half, rank, 5),
        "a tenth against the rest": (rank < document_count // 10, rank, 1),
        "4 long texts against 4": (block_rank < 4, block_rank, 1),
        "2 long texts against 6": (block_rank < 2, block_rank, 1),
        "texts 5 times as long in a": (
            is_first_half,
            pl.when(is_first_half).then(rank // 5).otherwise(rank),
            1,
        ),
        "1 text against 1": (is_first_half, pl.lit(0), 1),
        "1 text against 1, --split 50": (
            is_first_half,
            pl.struct("rank", "sentence").rank("dense") // 50,
            1,
        ),
    }


def measure_calibration(tokens, generator):
    """Print how often words differ between two sources that are drawn from the same documents."""
    documents = tokens.select("document").unique().sort("document")
    count, rows = len(documents), []
    for name, (is_a, text_id, repeat_count) in build_null_designs(count).items():
        trials = []
        for _ in range(NULL_TRIALS):
            ranks = documents.with_columns(
                rank=generator.permutation(count),
                block_rank=generator.permutation(8)[np.arange(count) * 8 // count],
            )
            assigned = tokens.join(ranks, "document").with_columns(
                pl.col("n") * repeat_count,
                source=pl.when(is_a).then(pl.lit("a")).otherwise(pl.lit("b")),
                text_id=text_id,
            )
            trials.append(compare_tokens(assigned))
        is_significant = pl.col("p_value") < 0.05
        is_frequent = pl.min_horizontal("n_a", "n_b") >= FREQUENT_WORD_USES * repeat_count
        summary = pl.concat(trials).select(
            design=pl.lit(name),
            tested_words=pl.col("p_value").count() // NULL_TRIALS,
            p_below_05=is_significant.mean(),
            if_frequent=is_significant.filter(is_frequent).mean(),
            p_below_001=(pl.col("p_value") < 0.001).mean(),
            words_with_q_below_05=(pl.col("q_value") < 0.05).sum() / NULL_TRIALS,
        )
        rows.append(summary)
    print_table(pl.concat(rows))


def measure_power(tokens, generator):
    """Print how often a planted shift is found, and how often the interval has its divergence.

    `tokens` has `is_rising`, which divides each word's tokens into two pools. The uses in each
    source are drawn from these with replacement. The true divergence is that of the mixed pools.
    """
    pools = tokens.group_by("lemma", "is_rising").agg(pl.col("token").unique().sort())
    pools = pools.pivot("is_rising", index="lemma", values="token").drop_nulls().sort("lemma")
    print(f"Planted shifts, drawn from {len(pools)} words")
    tokens, rows = tokens.join(pools, "lemma", "semi"), []
    pool_size = pl.col("token").n_unique().over("lemma", "is_rising")
    for *shares, use_count, uses_per_text in PLANTED_SHIFTS:
        draws, population = [], []
        for source, share in zip("ab", shares, strict=True):
            weight = pl.when("is_rising").then(share).otherwise(1 - share) / pool_size
            population.append(
                tokens.with_columns(pl.col("n") * weight * 1000, source=pl.lit(source), text_id=0)
            )
            for trial in range(PLANTED_WORDS):
                word = pools.row(trial % len(pools), named=True)
                rising, other = (
                    generator.choice(word[key], use_count) for key in ("true", "false")
                )
                drawn = np.where(generator.random(use_count) < share, rising, other)
                draws += [
                    (source, word["lemma"], trial, index // uses_per_text, token)
                    for index, token in enumerate(drawn.tolist())
                ]
        columns = ["source", "lemma", "trial", "text_id", "token"]
        sample = pl.DataFrame(draws, columns, orient="row").join(tokens, ["lemma", "token"])
        words = compare_tokens(sample.with_columns(lemma=pl.format("{} {}", "lemma", "trial")))
        truth = compare_tokens(pl.concat(population)).select("lemma", truth="divergence")
        words = words.with_columns(pl.col("lemma").str.replace(r" \d+$", "")).join(truth, "lemma")
        is_covered = pl.col("truth").is_between("divergence_low", "divergence_high")
        summary = words.select(
            shift=pl.lit("{:.0%} to {:.0%}".format(*shares)),
            uses=use_count,
            uses_per_text=uses_per_text,
            p_below_05=(pl.col("p_value") < 0.05).mean(),
            coverage=is_covered.mean(),
        )
        rows.append(summary)
    print_table(pl.concat(rows))


def select_gold_pools(tokens):
    """Return the tokens of each word's two commonest senses, if both have 20. The second rises."""
    counts = tokens.group_by("lemma", "gold").agg(uses=pl.col("token").n_unique()).sort("gold")
    rank = pl.col("uses").rank("ordinal", descending=True).over("lemma")
    senses = counts.filter(rank <= 2, pl.col("uses") >= 20).with_columns(is_rising=rank == 2)
    return tokens.join(senses.select("gold", "is_rising"), "gold")


def select_corpus_pools(fiction, medical):
    """Return the tokens of the words whose senses hardly overlap in the two. Medical uses rise."""
    tokens = pl.concat(
        [
            fiction.with_columns(source=pl.lit("a")),
            medical.with_columns(pl.col("token") + fiction["token"].max(), source=pl.lit("b")),
        ]
    ).with_columns(text_id=0, is_rising=pl.col("source") == "b")
    is_frequent = pl.min_horizontal("n_a", "n_b") >= 8
    words = compare_tokens(tokens).filter(is_frequent, pl.col("divergence") > 0.5)
    return tokens.join(words, "lemma", "semi").drop("source", "text_id")


def print_table(table):
    with pl.Config(tbl_rows=-1, tbl_width_chars=160, fmt_str_lengths=40, float_precision=4):
        print(table, flush=True)


def measure_simulated_tags(connection):
    generator = np.random.default_rng(0)
    tokens = simulate_tags(connection, generator)
    measure_calibration(tokens, generator)
    measure_power(select_gold_pools(tokens), generator)


def measure_real_tags(fiction, medical):
    """`fiction` and `medical` are token tables."""
    generator = np.random.default_rng(0)
    for name, tokens in (("SemCor's general fiction", fiction), ("medical abstracts", medical)):
        print(f"\nReal tags of {name}")
        measure_calibration(tokens, generator)
    measure_power(select_corpus_pools(fiction, medical), generator)
