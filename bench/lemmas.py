"""Score the lemmas and parts of speech of `tag`: python bench/lemmas.py TREEBANK DATABASE [ERRORS]

TREEBANK is a CoNLL-U file, which may be compressed with xz. The tagger gets only the raw text of
each sentence. The words scored are the nouns, verbs and adjectives whose lemma the wordnet has in
that part of speech. A phrase that covers the word counts as right. ERRORS is a CSV file to write.
"""

import lzma
import sys
from pathlib import Path

import conllu
import polars as pl

import polysemy

POS_BY_UPOS = {"NOUN": "n", "VERB": "v", "ADJ": "a"}


def read_treebank(path):
    """Return the sentence texts, and the content words with their character offsets."""
    texts, words = [], []
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as stream:
        for sentence in conllu.parse_incr(stream):
            texts.append(text := sentence.metadata["text"])
            end = 0
            for token in sentence.filter(id=lambda token_id: isinstance(token_id, int)):
                if (start := text.find(token["form"], end)) < 0:
                    continue
                end = start + len(token["form"])
                if pos := POS_BY_UPOS.get(token["upos"]):
                    words.append((str(len(texts)), start, end, token["lemma"].lower(), pos))
    return texts, pl.DataFrame(words, ["text", "start", "end", "lemma", "pos"], orient="row")


def score_treebank(path, db):
    """Print the accuracy, and return the words that are wrong."""
    texts, words = read_treebank(path)
    with polysemy.connect(db) as connection:
        entries = connection.sql("select distinct lemma, pos from senses").pl()
    words = words.join(entries, ["lemma", "pos"], "semi").with_row_index("word")
    tags = polysemy.tag(texts, db=db).select("text", "start", "end", "lemma", "pos")
    start, end, lemma = pl.col("start_tag"), pl.col("end_tag"), pl.col("lemma_tag")
    is_equal = (lemma == pl.col("lemma")) & (pl.col("pos_tag") == pl.col("pos"))
    # The tag of a separated phrasal verb spans only the verb.
    is_phrase = (end - start > pl.col("end") - pl.col("start")) | (
        lemma.str.starts_with(pl.col("lemma") + "_")
    )
    covering_tags = (
        words.join(tags, "text", suffix="_tag")
        .filter(start <= pl.col("start"), end >= pl.col("end"))
        .select("word", lemma, "pos_tag", is_right=is_equal | is_phrase)
    )
    scored = words.join(covering_tags, "word", "left").with_columns(
        pl.col("is_right").fill_null(False)
    )
    print(
        f"{scored['is_right'].mean():.1%} of {len(scored):,} words are right; "
        f"{scored['lemma_tag'].is_null().mean():.1%} have no tag."
    )
    sentence = pl.lit(pl.Series(texts)).gather(pl.col("text").cast(int) - 1)
    return scored.filter(~pl.col("is_right")).select(
        sentence.str.slice("start", pl.col("end") - pl.col("start")).alias("form"),
        *("lemma", "pos", "lemma_tag", "pos_tag", "start"),
        sentence=sentence,
    )


if __name__ == "__main__":
    treebank, database, *error_paths = map(Path, sys.argv[1:])
    errors = score_treebank(treebank, database)
    for error_path in error_paths:
        errors.write_csv(error_path)
