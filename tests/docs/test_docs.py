"""Every command and query in the docs runs, on the real data and on invented input files."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from helpers import ROOT, query_database, run_command

import polysemy

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
CODE_BLOCK_PATTERN = re.compile(r"^```(sh|sql|python)\n(.*?)^```", re.M | re.S)
SAMPLE_FILES_SQL = """
copy (
    select lemma as "Word", hash(lemma) % 400 / 100 as frequency, 1 + frequency as "Conc.M"
    from polysemy_index where n_senses > 1 and length(lemma) < 7
) to 'concreteness.txt' (delimiter '\t');
copy (
    select lemma as "Word", n_tagged_all_pos / 7 as "SUBTLWF",
        log10(7 * n_tagged_all_pos) as "Lg10WF"
    from lemma_usage where regexp_full_match(lemma, '[a-z]{3,7}') and n_tagged_all_pos > 0
) to 'SUBTLEX.txt' (delimiter '\t');
copy (select 'Bats hunt by the river bank.' as sentence, 'bat' as word) to 'items.csv';
copy (select 'Bats hunt by the river bank.') to 'story.txt' (header false);
copy paper_words to 'words.tsv' (delimiter '\t');
copy (
    select sense_key, if(is_name, sense_number, 0) as "cluster" from senses
    where pos = 'n' and lemma like 'ba%'
) to 'clusters.tsv' (delimiter '\t');
copy (
    select 'lamb' as lemma, 'lamb%1:05:00::' as from_sense_key,
        'lamb%1:13:00::' as to_sense_key, 'metonymy' as relation
) to 'links.tsv' (delimiter '\t');
"""


def run_block(language, code):
    if language == "sh":
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        process = subprocess.run(
            ["bash", "-ec", code], env=os.environ | {"PATH": path}, capture_output=True
        )
        assert process.returncode == 0, code + process.stderr.decode()
    elif language == "python":
        exec(code, {})
    else:
        with polysemy.connect() as connection:
            # The file is read-only, and may be attached only once.
            if "'polysemy.duckdb'" in code:
                connection.execute("use memory; detach lexicon")
            code = code.replace("create or replace view", "create temp view")
            result = connection.sql(code)
            assert result.columns == ["Success"] or result.fetchall(), code


def check_alternative_lexicons():
    assert Path("coarse.key.txt").read_text() == "t0 bank%1:14:00::\nt1 say%1:26:00::\nt2 no%0\n"
    assert query_database("wn31.duckdb", "select count(*), max(bin) from ambiguities") == [
        (633, 137)
    ]


def check_report():
    page = Path("report.html").read_text()
    assert all(figure in page for figure in ("436.5", "434.0", "101 (89)", "−1.26", "Unknown."))
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="([^"]*)', page))
    suffixes = [file.suffix for file in Path("report-figures").iterdir()]
    assert suffixes.count(".svg") == suffixes.count(".pdf") == page.count("<figure>") >= 5


def check_stimuli():
    groups = pl.read_excel("picked.xlsx", engine="openpyxl")["match_group"]
    assert groups.sort().to_list() == ["hom"] * 64 + ["poly"] * 64
    study = pl.read_csv("study.csv")
    assert study.group_by("match_group", "match_list").len()["len"].to_list() == [12] * 4
    assert pl.read_csv("shares.csv")["n_raters"].unique().to_list() == [2]
    materials = pl.read_excel("materials.xlsx", engine="openpyxl")
    assert {*materials["lemma"]} == {*study["Word"]}
    assert materials["unrelated_prime"].n_unique() == len(materials)
    assert {*pl.read_csv("questionnaire.csv")["lemma"]} == {
        *study.filter(match_group="hom")["Word"]
    }


# Outputs that are slow to produce are checked after the example that produces them.
CHECKS = {
    "building": check_alternative_lexicons,
    "experiments": check_report,
    "stimuli": check_stimuli,
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "pages",
    [
        [page, ROOT / "docs/cookbook.md"] if page.stem == "building" else [page]
        for page in PAGES
        if CODE_BLOCK_PATTERN.search(page.read_text()) and page.stem != "cookbook"
    ],
    ids=lambda pages: "+".join(page.stem for page in pages),
)
def test_examples(real_database, pages):
    """The cookbook uses the lexicons that building.md builds."""
    shutil.copy(real_database, "polysemy.duckdb")
    with polysemy.connect() as connection:
        connection.execute(SAMPLE_FILES_SQL)
    pl.read_csv("concreteness.txt", separator="\t").write_excel("stimuli.xlsx")
    Path("gold.key.txt").write_text("t0 bank%1:06:00:: bank%1:14:00::\nt1 say%2:32:00::\nt2 no%0\n")
    for page in pages:
        for language, code in CODE_BLOCK_PATTERN.findall(page.read_text()):
            run_block(language, code)
        for sql in re.findall(r"\| `((?:from|select) .*)` \|", page.read_text()):
            run_block("sql", sql)
    if check := CHECKS.get(pages[0].stem):
        check()


def test_the_readme_shows_real_output(real_database):
    pattern = r"^```text\n\$ polysemy (.*?)\n(.*?)^```"
    command, expected_output = re.search(pattern, PAGES[0].read_text(), re.M | re.S).groups()
    assert run_command(
        *command.split(), "--db", real_database, env={"COLUMNS": 100}
    ).stdout.startswith(expected_output)


def test_the_reference_pages_are_current(real_database):
    generate = runpy.run_path(str(ROOT / "docs/generate.py"))
    assert (ROOT / "docs/commands.md").read_text() == generate["render_commands"](), (
        "run `make docs`"
    )
    assert (ROOT / "docs/schema.md").read_text() == generate["render_schema"](real_database), (
        "run `make docs`"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for file, fragment in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if fragment:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert fragment in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
