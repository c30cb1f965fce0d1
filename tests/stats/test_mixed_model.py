"""The mixed model, compared with lme4 and on simulated data."""

import numpy as np
import polars as pl
import pytest
from helpers import run_command, run_csv
from scipy.special import expit

from polysemy.stats import mixed
from polysemy.stats.laplace import Likelihood

# lme4 1.1-31: rows; (estimate, error) of n_types, log_length and pi; log-likelihood; D
LME4 = {
    "paper": (7520, (-0.2141, 0.0234), (1.62, 1.67), (-1.2608, 0.1641), -3663.608, 63.49),
    "paper_ambiguous": (7013, (-0.1412, 0.0246), (1.75, 1.68), (-0.5473, 0.1812), -3626.776, 9.22),
    "all_ambiguous": (9400, (-0.3256, 0.0264), (2.03, 1.68), (-0.7432, 0.1703), -3963.574, 19.78),
}


def simulate_data(n=6000, deviations=(0.8, 0.5), seed=1):
    generator = np.random.default_rng(seed)
    a, b = generator.integers(150, size=n), generator.integers(60, size=n)
    x, z = generator.normal(size=n), generator.normal(100, 10, size=n)
    effects = generator.normal(0, deviations[0], 150)[a] + generator.normal(0, deviations[1], 60)[b]
    y = generator.random(n) < expit(5.5 + x - 0.05 * z + effects)
    return pl.DataFrame({"y": y, "x": x, "z": z, "a": a, "b": b})


def fit_model(data):
    return mixed.fit_mixed_model(data, "y", ["x", "z"], ("b", "a"))


def test_matches_lme4(real_database, tmp_path):
    rows = run_csv("regress", "--db", real_database, "--predictions", "prior.parquet")
    rows_by_term = {(row["sample"], row["term"]): row for row in rows}
    for sample, (n_rows, *terms, log_likelihood, deviance) in LME4.items():
        for term, (estimate, error) in zip(("n_types", "log_length", "pi"), terms, strict=True):
            row = rows_by_term[sample, term]
            assert float(row["estimate"]) == pytest.approx(estimate, abs=0.02 * error)
            assert float(row["std_error"]) == pytest.approx(error, rel=0.03)
        ratio_test = rows_by_term[sample, "likelihood_ratio_pi"]
        assert int(ratio_test["n_rows"]) == n_rows
        assert float(ratio_test["log_likelihood"]) == pytest.approx(log_likelihood, abs=0.01)
        assert float(ratio_test["estimate"]) == pytest.approx(deviance, abs=0.02)
    prior = pl.read_parquet(tmp_path / "prior.parquet")
    assert prior.select("lemma", "document_id").n_unique() == 9400
    assert prior["p_one_type"].mean() == pytest.approx(1 - 1778 / 9400, abs=0.02)


def test_recovers_known_coefficients():
    fit = fit_model(simulate_data())
    for term, expected in {"intercept": 5.5, "x": 1, "z": -0.05}.items():
        assert abs(fit.estimates[term] - expected) < 3 * fit.std_errors[term]
    assert fit.variances == pytest.approx({"a": 0.64, "b": 0.25}, rel=0.35)


def test_zero_variance_is_estimated():
    fits = [fit_model(simulate_data(deviations=(0.8, 0), seed=seed)) for seed in range(4)]
    assert min(fit.variances["b"] for fit in fits) == pytest.approx(0, abs=1e-6)
    assert all(fit.variances["b"] < 0.03 and 0.02 < fit.std_errors["x"] < 0.05 for fit in fits)


@pytest.mark.slow
@pytest.mark.parametrize("deviations", [(0.8, 0.5), (0.8, 0), (0, 0)])
@pytest.mark.parametrize("seed", range(3))
def test_deviance_equals_that_of_separate_fit(deviations, seed):
    """Without `x`, the variance of `b` absorbs the effect of `x`, which is confounded with it."""
    data = simulate_data(2000, deviations, seed)
    data = data.filter((pl.col("x") > 0) == (pl.col("b") % 2 == 0))
    full = mixed.fit_mixed_model(data, "y", ["x", "z"], ("b", "a"), tested=["x", "z"])
    for term, other in ("xz", "zx"):
        reduced = mixed.fit_mixed_model(data, "y", [other], ("b", "a"))
        expected = 2 * (full.log_likelihood - reduced.log_likelihood)
        assert full.deviances[term] == pytest.approx(expected, abs=1e-3)


def test_nested_factors():
    data = simulate_data(1500).with_columns(b=pl.col("a") // 3)
    assert fit_model(data).estimates["x"] == pytest.approx(1, abs=0.2)


def test_gradient_matches_finite_differences():
    data = simulate_data(400)
    codes = [data[name].rank("dense").to_numpy().astype(np.intp) - 1 for name in "ab"]
    likelihood = Likelihood(data["y"].to_numpy() * 1.0, data.select("x").to_numpy(), *codes)
    point = np.array([0.7, 1.2, 0.4])
    finite_differences = [
        (likelihood(point + step)[0] - likelihood(point - step)[0]) / 2e-3
        for step in np.eye(3) / 1e3
    ]
    assert likelihood(point)[1] == pytest.approx(finite_differences, abs=1e-3)


@pytest.mark.parametrize(
    ("transform", "reason"),
    [
        (lambda data: data.with_columns(y=pl.col("x") > 0), "separate the outcomes"),
        (
            lambda data: data.with_columns(x=(pl.col("x") > 1) & pl.col("y")),
            "separate the outcomes",
        ),
        (lambda data: data.with_columns(y=pl.col("a") % 2 == 0), "separate the outcomes|maximum"),
        (lambda data: data.with_columns(x=0.3), "x is constant"),
        (lambda data: data.with_columns(x=2 * pl.col("z")), "is collinear with the others"),
        (lambda data: data.head(6), "too small"),
        (lambda data: data.head(0), "too small"),
        (lambda data: data.with_columns(b=1), "only one b"),
    ],
)
def test_fit_error_names_the_cause(transform, reason):
    with pytest.raises(mixed.FitError, match=reason):
        fit_model(transform(simulate_data(1500)))


def test_failed_fit_prints_no_estimates(db, tmp_path):
    result = run_command("regress", "--db", db, "--predictions", "prior.csv", ok=False)
    assert result.stdout == "" and "too small" in result.stderr
    assert not (tmp_path / "prior.csv").exists()
