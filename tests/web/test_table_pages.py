"""Scoring a list and picking stimuli, on the invented wordnet."""

import io
import random
import shlex
from pathlib import Path

import polars as pl
import pytest
from helpers import run_command

import polysemy
from polysemy.web import forms

ODD_COLUMN = 'rt, "raw": <i>'
DESIGN = {"group": "column", "factor": "kind", "on": ["freq"], "n": "4", "accept_poor": "1"}


@pytest.fixture
def norms():
    """Invented words in two groups, as the file `my norms.csv`."""
    rng = random.Random(0)
    rows = [
        (f"{first}a{last}", "ab"[index % 2], round(rng.gauss(3, 1), 2), rng.randrange(400, 700))
        for first in "bdfg"
        for index, last in enumerate("klmnprst")
    ]
    path = Path("my norms.csv")
    pl.DataFrame(rows, ["word", "kind", "freq", ODD_COLUMN], orient="row").write_csv(path)
    return path


def upload_norms(client, path):
    files = {"file": (path.name, path.read_bytes())}
    return client.submit_form(client.open_page("/stimuli"), files=files)


def get_picks(page):
    return page.get_texts(".pick-word a")


@pytest.mark.slow_after(2)
@pytest.mark.parametrize(
    "pasted",
    [
        "lamb\r\nsea trout\r\n\r\ncrane",
        "lamb, sea trout, crane",
        "lamb, sea trout,\ncrane",
        "rt\tword\n1\tlamb\n2\tsea trout\n3\tcrane",
        "word,rt\nlamb,1\nsea trout,2\ncrane,3",
    ],
)
def test_pasted_list_is_scored(client, pasted):
    page = client.submit_form(client.open_page("/score"), {"pasted": pasted})
    assert page.get_texts(".scores th[scope=row]") == ["lamb", "sea trout", "crane"]


@pytest.mark.slow
def test_scored_download_equals_output_of_command(client, tiny_database):
    content = "Word;lemma;Größe\nlambs;=1+1;1,50\n<b>x</b>;b;2\n".encode("cp1252")
    Path("list.csv").write_bytes(content)
    files = {"file": ("../../list.csv", content)}
    page = client.submit_form(client.open_page("/score"), {"lemmatize": "1"}, files)
    assert page.get_texts(".scores th[scope=row]") == ["lamb", "<b>x</b>"]
    run_command("score", "list.csv", "--lemmatize", "--db", tiny_database, "-o", "out.csv")
    assert client.get(page.get_link("a[href*='.csv']")).content == Path("out.csv").read_bytes()
    workbook = io.BytesIO(client.get(page.get_link("a[href*='.xlsx']")).content)
    assert pl.read_excel(workbook, engine="openpyxl")["lemma"].to_list() == ["=1+1", "b"]


def test_pasted_path_is_not_read(client):
    Path("secret.txt").write_text("lamb\ncrane\n")
    page = client.submit_form(client.open_page("/score"), {"pasted": "secret.txt"}, status=422)
    assert "crane" not in page.get_text() and page.textarea.get_text().strip() == "secret.txt"


def test_layout_error_names_its_field_and_keeps_the_upload(client):
    files = {"file": ("two.csv", b"left,right\nlamb,hen\ncrane,cod\nyam,mole\n")}
    page = client.submit_form(client.open_page("/score"), {"header": "yes"}, files, status=422)
    message = page.get_errors()["column"]
    assert message.startswith("Which column of two.csv contains the words? Use “Column to read”")
    assert page.find(id="column").find_parent("details").has_attr("open")
    page = client.submit_form(page, {"column": "right"})
    assert page.get_texts(".scores th[scope=row]") == ["hen", "cod", "mole"]


def test_oversized_file_is_reported_at_its_field(client, monkeypatch):
    monkeypatch.setattr(forms, "MAX_UPLOAD_BYTES", 100)
    files = {"file": ("large.txt", b"lamb\n" * 21)}
    page = client.submit_form(client.open_page("/score"), {"pasted": "hen"}, files, status=422)
    assert "large.txt is too large" in page.get_errors()["file"]
    assert page.textarea.get_text().strip() == "hen"
    assert not [*client.app.state.site.directory.iterdir()]


@pytest.mark.parametrize("path", ["/score", "/stimuli/design", "/stimuli/picks", "/text/tagged"])
def test_path_is_not_an_upload_token(client, norms, path):
    page = client.open_page(f"{path}?file={norms.absolute()}", 422)
    assert "Add this one again" in page.get_errors()["file"]


@pytest.mark.slow
def test_command_gives_same_picks_after_rejects(client, norms):
    values = {"on": ["freq", ODD_COLUMN], "within-1": "250", "lists": "2", "seed": "3"}
    limits = {"limit-0": ODD_COLUMN, "min-0": "410", "max-0": "690"}
    first_page = client.submit_form(upload_norms(client, norms), DESIGN | values | limits)
    page = client.open_page(first_page.get_link("#reject-1-1"))
    page = client.open_page(page.get_link("#reject-3-2"))
    changes = [old != new for old, new in zip(get_picks(first_page), get_picks(page), strict=True)]
    assert changes == [True, False, False, False, False, True, False, False]
    assert page.get_texts(".replacement s") == [get_picks(first_page)[index] for index in (0, 5)]

    _, *arguments, _ = shlex.split(page.select_one("#command").get_text())
    run_command(*arguments, "picks.csv", "--methods", "methods.txt")
    for name in ("picks.csv", "methods.txt"):
        assert client.get(page.get_link(f"a[href*='{name}']")).content == Path(name).read_bytes()
    assert client.get(page.select_one(".balance img")["src"]).text.startswith("<?xml")
    assert get_picks(client.open_page(first_page.url)) == get_picks(first_page)
    assert len(client.open_page(page.get_link("#undo-1")).select(".replacement")) == 1


@pytest.mark.slow_after(3)
@pytest.mark.parametrize(
    ("values", "field", "expected"),
    [
        ({"n": "many"}, "n", "Enter a whole number from 1"),
        ({"n": "500"}, "n", "Try “Words per group”: 16"),
        ({"limit-0": "1) or (true", "min-0": "1"}, "limit-0", "is not one of the choices"),
        ({"limit-0": "freq", "min-0": "0 or true"}, "min-0", "is not a number"),
        ({"limit-0": "freq", "min-0": "3", "max-0": "2"}, "max-0", "below the minimum"),
        ({"on": []}, "on", "Tick at least one column"),
        ({"factor": ""}, "factor", "Choose the column"),
        ({"factor": "freq", "factor-low": "2"}, "factor-high", "both thresholds"),
        ({"items": "my norms.csv"}, "items", "The table lacks my norms.csv"),
        ({"group": "none", "factor": ""}, "group", "fill in “Lists”"),
    ],
)
def test_design_error_appears_at_its_field(client, norms, values, field, expected):
    design = DESIGN | {"seed": "7"} | values
    page = client.submit_form(upload_norms(client, norms), design, status=422)
    assert [*page.get_errors()] == [field] and expected in page.get_errors()[field]
    assert page.find(id="seed")["value"] == "7" and page.find(id="n")["value"] == design["n"]


@pytest.mark.slow
def test_impossible_reject_keeps_the_picks(client, norms):
    first_page = client.submit_form(upload_norms(client, norms), DESIGN | {"n": "16"})
    page = client.open_page(first_page.get_link("#reject-1-1"), 422)
    assert "No unused row can replace" in page.get_errors()["reject"]
    assert get_picks(page) == get_picks(first_page)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("values", "pick_count"), [({"lists": "3"}, 12), ({"items": "bak, dal", "n": "2"}, 6)]
)
def test_design_without_groups(client, norms, values, pick_count):
    design = DESIGN | {"group": "none", "factor": ""} | values
    page = client.submit_form(upload_norms(client, norms), design)
    page = client.open_page(page.get_link(".reject"))
    assert len(get_picks(page)) == pick_count and len(page.select(".replacement")) == 1


@pytest.mark.slow
def test_joined_norms_can_be_matched_on(client, norms):
    ratings = pl.read_csv(norms).select("word", concreteness=pl.col("freq") % 1).write_csv()
    files = {"file": (norms.name, norms.read_bytes()), "join": ("ratings.csv", ratings)}
    page = client.submit_form(client.open_page("/stimuli"), files=files)
    page = client.submit_form(page, DESIGN | {"on": ["concreteness"]})
    assert page.get_texts(".balance th[scope=row]") == ["concreteness"]
    assert "--join ratings.csv" in page.select_one("#command").get_text()


def test_result_reject_equals_match_with_reject(norms, tiny_database):
    design = {"group": "kind", "on": "freq", "n": 4, "lists": 2, "db": tiny_database}
    first = polysemy.match(norms, accept_poor=True, **design)
    rejects = first.words.to_list()[:2]
    expected = polysemy.match(norms, reject=rejects, accept_poor=True, **design)
    actual = first.reject(rejects[:1]).reject(rejects[1:])
    assert actual.rows.equals(expected.rows) and actual.methods == expected.methods
    assert first.reject([]).rows.equals(first.rows)
