"""Time one operation, excluding start-up: python in_process.py JOB ARGUMENT...

JOB is the name of a function below. The last line of output is the time in seconds.
"""

import statistics
import sys
import time


def measure_median_seconds(function, runs=3):
    durations = []
    for _ in range(runs):
        start = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start)
    return statistics.median(durations)


def scan_view(database, view):
    import polysemy

    connection = polysemy.connect(database)
    return measure_median_seconds(lambda: connection.sql(f"from {view}").to_arrow_table())


def call_in_loop(database, function_name):
    """Time 1,000 calls of an API function, including the lazy imports of the first call."""
    import polysemy

    query = "select lemma from word_probabilities where pos is null order by hash(lemma) limit 1000"
    lemmas = polysemy.connect(database).sql(query).fetchall()
    return measure_median_seconds(
        lambda: [getattr(polysemy, function_name)(lemma, db=database) for (lemma,) in lemmas],
        runs=1,
    )


def tag_in_loop(database):
    """Time 1,000 calls of a loaded `Tagger`, each with one sentence of the corpus."""
    from workloads import read_corpus_text

    import polysemy

    sentences = [f"{text}." for text in read_corpus_text(database).split(" . ")[:1000]]
    tagger = polysemy.Tagger(database)
    return measure_median_seconds(lambda: [*map(tagger.tag, sentences)], runs=1)


def fit_mixed_model(sample_file):
    import polars as pl

    from polysemy.experiments.regress import fit_sample

    data = pl.read_csv(sample_file)
    return measure_median_seconds(lambda: print(fit_sample(data).log_likelihood))


def fit_with_gpboost(sample_file):
    import gpboost
    import numpy as np
    import polars as pl

    data = pl.read_csv(sample_file)
    groups = data.select(pl.col("lemma", "document_id").rank("dense")).to_numpy()
    predictors = data.select("n_types", "log_length", "pi").to_numpy()
    design = np.column_stack([np.ones(len(data)), predictors])

    def fit_model():
        model = gpboost.GPModel(
            group_data=groups, likelihood="bernoulli_logit", matrix_inversion_method="cholesky"
        )
        model.fit(y=data["one_type"].cast(float).to_numpy(), X=design)
        model.get_coef(std_err=True)
        print(-model.get_current_neg_log_likelihood())

    return measure_median_seconds(fit_model)


def load_with_wn(lmf_file, data_directory):
    import wn

    wn.config.data_directory = data_directory
    return measure_median_seconds(lambda: wn.add(lmf_file, progress_handler=None), runs=1)


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
