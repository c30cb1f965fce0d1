"""The benchmark workloads: the real sources, ten copies of them, and generated input files."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from measure import BENCH_DIRECTORY, measure_polysemy, measure_script

from polysemy import connect
from polysemy.downloads.fetch import require_package


@dataclass(frozen=True)
class Workload:
    directory: Path
    row_count: int  # of words.csv
    build_options: tuple[str, ...] = ()


SMALL = Workload(Path("small"), 100_000)
LARGE = Workload(
    Path("large"), 1_000_000, ("--wordnet", "sources/wordnet", "--corpus", "sources/semcor")
)
SENTENCE = "The bats flew out of the cave and over the river bank."

COMMANDS = {
    "fetch": "fetch",
    "word": "word bank",
    "word, picture": "word mouth -o mouth.svg",
    "patterns": "patterns",
    "patterns animal meat": "patterns animal meat",
    "patterns --gaps": "patterns animal meat --gaps",
    "tag": "tag text.txt -o out.parquet",
    "tag --store": "tag text.txt --store mine --replace -o out.parquet",
    "sql": "sql 'from ambiguities'",
    "sql --write": "sql --write 'create or replace view mine as from homonymy'",
    "schema": "schema",
    "score": "score words.csv -o out.csv",
    "score, xlsx": "score sheet.xlsx -o out.xlsx",
    "import": "import words.csv --name words --replace",
    "match": "match scored.parquet --group p_homonymous --on length,rt --n 40 -o out.csv",
    "match, 1,000 sets": "match words.csv --group rt:300:600 --on length,id -n 1000 -o out.csv",
    "match, a shorthand": "match words.csv --group p_known_homonym --on length,rt -n 40 -o out.csv",
    "export": "export exported",
    "evaluate": "evaluate labels.csv",
    "fit": "fit clusters.csv",
    "discourse": "discourse",
    "regress": "regress",
    "report": "report",
    "study allwords": "study allwords",
    "study attachment": "study attachment",
    "study attachment, one case": "study attachment find house on fire",
    "study glosses --pos r": "study glosses --pos r",
    "study pseudowords": "study pseudowords -o out.parquet",
    "study syntalex": "study syntalex --train sample.xml",
}

PYTHON_CALLS = {
    "connect()": "polysemy.connect().sql('from polysemy_index').pl()",
    "word()": "polysemy.word('bank').meanings",
    "score()": "polysemy.score(polars.read_csv('words.csv'))",
    "match()": "polysemy.match('words.csv', group='rt:300:600', on='length,id', n=40)",
    "tag()": "polysemy.tag('text.txt')",
    "patterns()": "polysemy.patterns()",
}


def read_corpus_text(database):
    """Return the text of the corpus in `database`, with a blank line between documents."""
    query = "select string_agg(replace(form, '_', ' '), ' ' order by position) from tokens"
    with connect(database) as connection:
        documents = connection.sql(f"{query} group by document_id order by document_id").fetchall()
    return "\n\n".join(text for (text,) in documents)


def extract_sources():
    """Yield WordNet and SemCor as directories, since the peers read no archives."""
    for name in ("wordnet", "semcor"):
        path = require_package(name)
        if path.is_file():
            shutil.unpack_archive(path, "extracted")
        yield Path("extracted", name).resolve() if path.is_file() else path


def generate_inputs(directory, row_count):
    """Write the files of inputs.sql to `directory`, from the database in it."""
    script = (BENCH_DIRECTORY / "inputs.sql").read_text()
    # A subprocess keeps this process small. A child inherits its parent's ru_maxrss.
    measure_polysemy("sql", f"set variable n_rows = {row_count}; {script}", cwd=directory, runs=1)


def prepare_workload(workload):
    """Build the database of `workload` and generate its input files, unless they exist."""
    directory = workload.directory
    if directory.exists():
        return
    directory.mkdir()
    if workload == LARGE:
        measure_script("enlarge.py", *extract_sources(), directory / "sources")
    measure_polysemy("build", *workload.build_options, cwd=directory, runs=1)
    generate_inputs(directory, workload.row_count)
    for command in (
        ("sql", f"from 'words.csv' limit {workload.row_count // 2}", "-o", "sheet.xlsx"),
        ("score", "words.csv", "-o", "scored.parquet"),
        ("score", "lemmas.csv", "-o", "all.parquet"),
        ("sql", "select * exclude (word) from 'all.parquet'", "-o", "measures.parquet"),
    ):
        measure_polysemy(*command, cwd=directory, runs=1)
