"""The studies' commands in the docs take minutes on real data, so they run on invented data."""

import gzip
import itertools
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tiny
from helpers import ROOT, run_command
from sample_files import build_lexical_sample, write_medline

from polysemy.downloads import spacy_model
from polysemy.pipeline import options
from polysemy.pipeline.build import build_database

COMMAND_PATTERN = re.compile(r"^    ((?:make|polysemy) .*)", re.M)
ADVERBS = {
    f"r{index}": tiny.Synset(f"r{index}", gloss="like a crane", pos="r") for index in range(110)
}
SYNSETS = tiny.SYNSETS | ADVERBS | {"tennis": tiny.Synset("tennis", "entity", "a game")}
NOUNS = [label for label, synset in tiny.SYNSETS.items() if synset.pos == "n"]
PREPOSITION_XML = '<wf cmd="ignore" pos="IN">with</wf>'
CASES = "1 crane lamb with tool V\n2 crane hen with cod N\n3 crane yam of food N\n"
CRANE_XML = f'<wf tag="man"><id lemma="crane" sk="{tiny.get_sense_key("crane.tool")}" />crane</wf>'
GLOSSES = "".join(
    f"<synset><sk>{tiny.get_sense_key(label, SYNSETS)}</sk>"
    f"<wf>like</wf><wf>a</wf>{CRANE_XML}</synset>"
    for label in ADVERBS
)
SAMPLE = build_lexical_sample(["river", "money"] * 5)
FILES = {
    "cases.txt": CASES,
    "data/corpora/ppattach/test": CASES,
    "data/corpora/ppattach/training": CASES,
    "data/corpora/senseval/bank.pos": SAMPLE,
    "EnglishLS.test": build_lexical_sample(["river", "money"], answers=False),
    "EnglishLS.test.key": "bank bank.n.0 river\nbank bank.n.1 money\n",
    "EnglishLS.sensemap": "till 2 money\n",
    "MED1250_labeled": "1\nA red cell (RC).\n  RC|red cell\n",
    "glosstag/adv.xml": f"<wordnet>{GLOSSES}</wordnet>",
    "xwn/noun.xml": '<xwn><gloss pos="NOUN"><text>a game</text>'
    "<lft>tennis:NN(x1) -> game:NN(x1)</lft></gloss></xwn>",
    "studies/glosses/weights.tsv": "",
    # Prerequisites of the make targets.
    "formatting.py": "",
    ".venv/.installed": "",
    ".venv/.installed-studies": "",
}


def write_project(directory):
    directory.mkdir()
    for name in ("Makefile", "pyproject.toml", ".python-version"):
        shutil.copy(ROOT / name, directory)
    for name, text in FILES.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)
    (directory / "EnglishLS.train.gz").write_bytes(gzip.compress(SAMPLE.encode()))
    mesh, abstracts = write_medline(directory)
    mesh.rename(directory / "tree-numbers.tsv")
    (directory / "abstracts.jsonl.gz").write_bytes(gzip.compress(abstracts.read_bytes()))
    tiny.write_allwords(directory, "semeval2013", ["lamb.animal", "lamb.food", "hen.food"])
    generator = random.Random(0)
    texts = {
        f"brown1/t{index}": generator.choices([*NOUNS, "crane.verb", PREPOSITION_XML], k=40 + index)
        for index in range(40)
    }
    wordnet = tiny.write_wordnet(directory / "wordnet", SYNSETS)
    anchors, corpus = (
        tiny.write_anchors(directory / "anchors"),
        tiny.write_semcor(directory / "c", texts),
    )
    build_database(
        directory / "polysemy.duckdb",
        options.parse_options(str(wordnet), None, str(anchors), [str(corpus)]),
    )


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/studies/*.md")), ids=lambda page: page.stem)
def test_documented_commands_run(create_once, tmp_path, monkeypatch, page):
    shutil.copytree(create_once("study-docs-project", write_project), tmp_path, dirs_exist_ok=True)
    (tmp_path / "data/models").mkdir()
    model = spacy_model.require_model()
    (tmp_path / "data/models" / model.name).symlink_to(model)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "data"))
    commands = COMMAND_PATTERN.findall(page.read_text().replace("\\\n", " "))
    assert commands
    for program, *arguments in map(shlex.split, commands):
        if program == "make":
            environment = {
                name: text for name, text in os.environ.items() if not name.startswith("MAKE")
            }
            # An empty LOCAL_UV keeps make from installing uv.
            command = [program, f"BIN={Path(sys.executable).parent}", "LOCAL_UV=", *arguments]
            subprocess.run(command, env=environment, check=True)
            output = Path("results", f"{arguments[0]}.tsv").read_text()
        else:
            output = run_command(*arguments).stdout
        assert len(output.splitlines()) > 1, arguments
        for option, name in itertools.pairwise(arguments):
            if option in ("--output", "--answers", "--weights"):
                assert Path(name).stat().st_size, arguments
