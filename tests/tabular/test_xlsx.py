"""The xlsx writer."""

import datetime

import openpyxl
from helpers import run_command


def test_dates_and_markup_in_a_spreadsheet(tiny_database):
    sql = "select timestamp '2024-03-01' as t, date '1899-01-01' as old, '<r>&</r>' as s, true as b"
    run_command("sql", sql, "-o", "out.xlsx", "--db", tiny_database)
    row = list(openpyxl.load_workbook("out.xlsx").active.values)[1]
    assert row == (datetime.datetime(2024, 3, 1), "1899-01-01", "<r>&</r>", True)


def test_xlsx_stores_unrepresentable_numbers_as_text(tiny_database):
    sql = (
        "select * from (values (1.5::double, 7, ['a', 'b'], date '2020-01-02', '4.50'), "
        "('inf', 1234567890123456789, null, null, 'http://a.b')) as t (x, n, l, d, s)"
    )
    run_command("sql", sql, "-o", "out.xlsx", "--db", tiny_database)
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert list(sheet.values)[1:] == [
        (1.5, 7, "a, b", datetime.datetime(2020, 1, 2), "4.50"),
        ("inf", "1234567890123456789", None, None, "http://a.b"),
    ]
    assert sheet["E3"].hyperlink is None
    run_command(
        "sql", f"select sum(2), {2**128 - 1}::uhugeint", "-o", "wide.xlsx", "--db", tiny_database
    )
    assert list(openpyxl.load_workbook("wide.xlsx").active.values)[1] == (2, str(2**128 - 1))
    for expression, reason in (
        ("repeat('a', 40000)", "too long"),
        ("date '20000-01-01'", "out of range"),
    ):
        assert (
            reason
            in run_command(
                "sql", f"select {expression}", "-o", "a.xlsx", "--db", tiny_database, ok=False
            ).stderr
        )


def test_xlsx_preserves_input_number_format(tiny_database):
    run_command(
        "score",
        "-o",
        "out.xlsx",
        "--db",
        tiny_database,
        input="word,^x$\nhen,4.50\nmole,NA\ncod,3\n",
    )
    cells = openpyxl.load_workbook("out.xlsx").active["B"]
    assert [(sheet_cell.value, sheet_cell.number_format) for sheet_cell in cells[1:]] == [
        (4.5, "0.00"),
        ("NA", "General"),
        (3, "General"),
    ]
