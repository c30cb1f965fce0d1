"""Does π predict where one type per discourse breaks (Utt & Padó 2011, section 4.2)?"""

import math
from dataclasses import dataclass

import polars as pl
from scipy.special import chdtrc, ndtr, ndtri

from polysemy.database.sql import Connection, Row
from polysemy.errors import PolysemyError
from polysemy.experiments import discourse
from polysemy.stats import mixed

SAMPLES = ("paper", "paper_ambiguous", "all_ambiguous")
PREDICTORS = ("n_types", "log_length", "pi")
GROUPING_FACTORS = ("lemma", "document_id")
STATISTIC_COLUMNS = ("estimate", "std_error", "z", "p", "ci_low", "ci_high", "odds_ratio")
SCHEMA = pl.Schema(
    {"sample": pl.String(), "term": pl.String()}
    | dict.fromkeys(STATISTIC_COLUMNS, pl.Float64())
    | {"n_rows": pl.Int64(), "log_likelihood": pl.Float64()}
)


@dataclass(frozen=True)
class Regression:
    table: pl.DataFrame
    fits: dict[str, mixed.Fit]
    failures: list[str]
    samples: pl.DataFrame


def load_samples(connection: Connection) -> pl.DataFrame:
    """Return the view `discourse_samples` in a deterministic order."""
    query = 'from discourse_samples order by "sample", lemma, document_id'
    data: pl.DataFrame = connection.sql(query).pl()
    return data


def fit_sample(data: pl.DataFrame, *tested_terms: str) -> mixed.Fit:
    """Return the model fitted on `data`, with a likelihood-ratio test of each of `tested_terms`."""
    return mixed.fit_mixed_model(data, "one_type", PREDICTORS, GROUPING_FACTORS, tested_terms)


def fit_models(connection: Connection) -> Regression:
    """Return the fit of each sample. One that fails adds a message to `failures` and no rows."""
    discourse.check_corpus(connection)
    samples = load_samples(connection)
    rows: list[Row] = []
    fits, failures = {}, []
    for sample in SAMPLES:
        data = samples.filter(sample=sample)
        try:
            fit = fit_sample(data, "pi")
        except mixed.FitError as error:
            failures.append(f"The model cannot be fitted on the sample `{sample}`: {error}.")
            continue
        fits[sample] = fit
        sample_columns = {
            "sample": sample,
            "n_rows": len(data),
            "log_likelihood": fit.log_likelihood,
        }
        rows += [sample_columns | row for row in _build_term_rows(fit)]
    return Regression(pl.DataFrame(rows, SCHEMA), fits, failures, samples)


def predict_one_type(regression: Regression) -> pl.DataFrame:
    """Return P(one type) for each noun and document of the sample `all_ambiguous`.

    It is the only sample of `regression` that is not selected on its outcome.
    """
    if "all_ambiguous" not in regression.fits:
        raise PolysemyError("\n".join([*regression.failures, "No predictions were written."]))
    fit, data = regression.fits["all_ambiguous"], regression.samples.filter(sample="all_ambiguous")
    return data.select(
        "lemma",
        "document_id",
        p_one_type=fit.predict_probability(data),
        p_fixed_effects=fit.predict_probability(data, random=False),
    )


def _build_term_rows(fit: mixed.Fit) -> list[Row]:
    rows: list[Row] = []
    for term, estimate in fit.estimates.items():
        std_error = fit.std_errors[term]
        z, margin = estimate / std_error, float(ndtri(0.975)) * std_error
        odds_ratio = math.exp(min(estimate, 700))
        statistics = (
            estimate,
            std_error,
            z,
            2 * ndtr(-abs(z)),
            estimate - margin,
            estimate + margin,
        )
        rows.append(
            {"term": term} | dict(zip(STATISTIC_COLUMNS, (*statistics, odds_ratio), strict=True))
        )
    for name, factor in zip(("lemma", "document"), GROUPING_FACTORS, strict=True):
        rows.append({"term": f"variance_{name}", "estimate": fit.variances[factor]})
    deviance = fit.deviances["pi"]
    return [*rows, {"term": "likelihood_ratio_pi", "estimate": deviance, "p": chdtrc(1, deviance)}]
