"""The tagger's probabilities for the candidate senses of the words of glosses."""

import polars as pl

from polysemy.studies.shared.sql_runner import SqlRunner
from polysemy.tagger.model import TaggerModel
from polysemy.tagger.tokenization import SPAN, align_spans, detokenize_corpus, tokenize_sentences

BATCH_SIZE = 2_000


def add_tagger_evidence(runner: SqlRunner, tagger: TaggerModel) -> None:
    """Insert the sense probabilities of `tagger` into the table `evidence` of `runner`.

    The tagger's input is each gloss, prefixed with the words that it defines.
    """
    sentences, token_offsets = detokenize_corpus(runner.query_frame("tagger_input"))
    lemma_candidates = runner.query_frame("ambiguous_lemmas")
    starts = token_offsets.select("sentence", "start", "position", synset_id="document_id")
    ends = token_offsets.select("end", last_position="position", synset_id="document_id")
    candidate_spans = lemma_candidates.join(starts, ["synset_id", "position"]).join(
        ends, ["synset_id", "last_position"]
    )
    for start in range(0, len(sentences), BATCH_SIZE):
        batch = sentences.slice(start, BATCH_SIZE)
        words = tokenize_sentences(batch["text"].to_list())
        batch_spans = candidate_spans.with_columns(pl.col("sentence") - start).filter(
            pl.col("sentence").is_between(0, len(batch) - 1)
        )
        spans = align_spans(words, batch_spans.sort("sentence", "start", "lemma", "pos"))
        context = tagger.encode_context(words, batch["passage"], spans)
        senses = tagger.score_senses(spans.with_columns(odds=1.0), context)
        runner.create_tables(tagged=senses.drop("synset_id").join(spans, [*SPAN, "lemma", "pos"]))
        runner.execute_files("tagger_evidence")
