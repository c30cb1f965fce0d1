"""Messages name a parameter as a keyword in Python, and as a flag on the command line."""

import pickle
from pathlib import Path

import pytest
from helpers import run_command

import polysemy
from polysemy.errors import Parameter, PolysemyError, render_message


@pytest.fixture
def column_error(db):
    Path("pairs.csv").write_text("prime,target\nhen,lamb\n")
    with pytest.raises(PolysemyError) as error:
        polysemy.score("pairs.csv", db=db)
    return error.value


def test_python_error_names_the_keyword(column_error):
    assert "column= with one of: prime, target" in str(column_error)
    assert "header=False" in str(column_error) and "--" not in str(column_error)
    assert column_error.parameters == ["column", "header"]


def test_command_error_names_the_flag(db, column_error):
    message = run_command("score", "pairs.csv", "--db", db, ok=False).stderr
    assert "--column with one of: prime, target" in message
    assert "--no-header" in message and "=" not in message


def test_error_survives_pickling(column_error):
    error = PolysemyError(t"Row {1200:,}: {column_error}")
    for original in (column_error, error, PolysemyError("Plain text.")):
        restored = pickle.loads(pickle.dumps(original))
        assert (type(restored), str(restored)) == (type(original), str(original))
        assert restored.parameters == original.parameters
        assert render_message(restored, as_flags=True) == render_message(original, as_flags=True)


@pytest.mark.parametrize(
    ("parameter", "keyword", "flag"),
    [
        (Parameter("row_names"), "row_names=", "--row-names"),
        (Parameter("row_names", True), "row_names=True", "--row-names"),
        (Parameter("row_names", False), "row_names=False", "--no-row-names"),
        (Parameter("cutoff", 0), "cutoff=0", "--cutoff 0"),
        (Parameter("sheet", "Norms"), "sheet='Norms'", "--sheet Norms"),
        (Parameter("items", flag="--for"), "items=", "--for"),
    ],
)
def test_parameter_rendering(parameter, keyword, flag):
    assert render_message(t"{parameter}") == keyword
    assert render_message(t"{parameter}", as_flags=True) == flag


def test_wrapped_error_keeps_its_parameters_and_literal_values():
    cause = PolysemyError(t"`{'sheet='}` is invalid. Pass {Parameter('column')}.")
    error = PolysemyError(t"Row {1200:,}: {cause} See {Parameter('column')}.")
    assert error.parameters == ["column"]
    expected = "Row 1,200: `sheet=` is invalid. Pass --column. See --column."
    assert render_message(error, as_flags=True) == expected
