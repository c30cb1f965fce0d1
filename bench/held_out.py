"""Score the tagger on what its training set aside: SemCor's fold 0, and the second examples."""

from functools import cache

import polars as pl
from scipy.stats import mannwhitneyu

from polysemy.tagger import corpus_tagging
from polysemy.tagger.batches import load_tagger
from polysemy.tagger.table_tagging import tag_table

EXAMPLES = """
    select examples[2] as sentence, replace(lemma, '_', ' ') as word, cluster as gold_cluster,
        share < max(share) over (partition by lemma) as is_rarer
    from meanings where sentence is not null order by all
"""


def score_held_out(connection):
    """Print the accuracy, and the AUC of `p_unlisted` when meanings are hidden."""
    tagger = load_tagger(connection)
    encoder = tagger.weights.encoder  # each sentence is tagged three times
    encode_sentence = cache(encoder._encode_sentence)
    encoder._encode_sentence = lambda forms: encode_sentence(tuple(forms))
    tokens = corpus_tagging.read_corpus_tokens(connection).filter(fold=0)
    examples = connection.sql(EXAMPLES).pl()
    clusters = connection.sql("select sense_key, cluster from homonym_clusters").pl()

    def tag_semcor():
        rows = corpus_tagging.tag_corpus(tagger, tokens.with_columns(set=pl.lit("semcor"))).rows
        gold = pl.col("sense_keys").list.first().replace_strict(*clusters)
        return rows.with_columns(gold_cluster=gold)

    def tag_examples():
        return tag_table(tagger, examples, "sentence", "word").rows.drop_nulls("cluster")

    print("\nThe texts of SemCor that the tagger was not fitted on", flush=True)
    tagged = tag_semcor()
    connection.from_arrow(corpus_tagging.evaluate_tags(connection, tagged)).show(max_width=200)
    print("One use of each of their senses, for the words that show two or more")
    even = tagged.unique(pl.col("sense_keys").list.first(), keep="first", maintain_order=True)
    even = even.filter(pl.len().over("lemma", "pos") > 1)
    connection.from_arrow(corpus_tagging.evaluate_tags(connection, even)).show(max_width=200)
    print("The second example of each labelled meaning")
    is_right = pl.col("cluster") == pl.col("gold_cluster")
    scores = pl.len(), is_right.mean().alias("accuracy"), pl.mean("p_meaning")
    tagged_examples = tag_examples()
    print(tagged_examples.group_by("is_rarer").agg(*scores), tagged_examples.select(*scores))
    for name, tag_rows in (("SemCor", tag_semcor), ("the examples", tag_examples)):
        rows = pl.concat(tag_with_hidden_meaning(tagger, tag_rows, rank) for rank in (1, 2))
        hidden, listed = (rows.filter(is_hidden=value)["p_unlisted"] for value in (True, False))
        auc = mannwhitneyu(hidden, listed).statistic / len(hidden) / len(listed)
        print(
            f"p_unlisted on {name}: AUC {auc:.3f}; mean {hidden.mean():.2f} on {len(hidden):,} "
            f"uses of hidden meanings, and {listed.mean():.2f} on {len(listed):,} others."
        )


def tag_with_hidden_meaning(tagger, tag_rows, rank):
    """Return the tags of homonyms whose `rank`-th meaning in each part of speech is hidden."""
    get_senses = tagger.lexicon.get_senses
    all_senses = get_senses(tagger.lexicon.connection.sql("select lemma from senses").pl()["lemma"])
    meanings = all_senses.filter(~pl.col("is_name")).select("lemma", "pos", "cluster")
    hidden = meanings.unique(maintain_order=True).filter(
        pl.len().over("lemma", "pos") > 1, pl.int_range(pl.len()).over("lemma", "pos") == rank - 1
    )
    tagger.lexicon.get_senses = lambda lemmas: get_senses(lemmas).join(
        hidden, hidden.columns, "anti", maintain_order="left"
    )
    rows = tag_rows().join(hidden.rename({"cluster": "hidden_cluster"}), ["lemma", "pos"])
    tagger.lexicon.get_senses = get_senses
    return rows.select("p_unlisted", is_hidden=pl.col("gold_cluster") == pl.col("hidden_cluster"))
