"""Generation of the packaged evidence, with a synthetic dictionary and a bag-of-words encoder."""

import gzip
import re
import shutil
import zlib

import numpy as np
import polars as pl
import pytest
import tiny
from helpers import query_database, run_command
from tiny import Synset

import polysemy
from polysemy import PolysemyError, meanings
from polysemy.loaders import gcide
from polysemy.loaders.files import Source
from polysemy.pipeline import options
from polysemy.pipeline.build import build_database
from polysemy.training.evidence import etymons, glosses
from polysemy.training.evidence.generate import write_evidence
from polysemy.training.evidence.pair_features import LANGUAGES, find_homographs

DICTIONARY = r"""
00-database-short
   An Invented Dictionary of English v.0.1

Dask \Dask\ (d[a^]sk), n. [OE. daske, AS. d[=ae]sc; akin to G.
   dasch. See {Desh}.]
   1. A wooden club.
      [1913 Webster]

            He swung his dask.              --Nobody.
      [1913 Webster]

   2. A person stiff as a dask. [Obs.] --Chaucer.
      [1913 Webster]

   3. [F. dasque, fr. L. dascus.] (Zool.) A flying mammal.
      [PJC]

   {Dask bolt}, a phrase that is no sense.

Dask \Dask\, v. t. [imp. & p. p. {Dasked}; p. pr. & vb. n.
   {Dasking}.]
   To strike with a wooden club.
   [1913 Webster]

Pome \Pome\, Poam \Poam\, n. [L. pomilla. See {Puppet}.]
   The eye aperture.
   [1913 Webster]

Pome \Pome\, n. [L. pomillus. See {Puppet}.]
   A young scholar.
   [1913 Webster]

Hesk \Hesk\, n. [AS. hesc.]
   A shaggy beast.

Hesk \Hesk\, v. t. [Icel. heskja.]
   To carry burdens.

Holm \Holm\, n. [AS. holm.]
   A warm dwelling.

Holm \Holm\, v. t. [AS. holmian.]
   To give a warm dwelling.

Tosser \Toss"er\, n.
   One who throws balls.

Tosser \Toss"er\, n. [OF. tossier.]
   A water jug.

Lisk \Lisk\, v. t. [AS. liscan.]
   To press tightly.

Lisk \Lisk\, n.
   A crowd, pressed tightly.

Lisk \Lisk\, n. [From {Lisk}, v.]
   Fruit, which people press tightly.
"""
SENSES = {
    "dask.club": "a wooden club",
    "dask.person": "a stiff person",
    "dask.mammal": "a flying mammal",
    "dask.v": "strike with a wooden club",
    "dask.new": "computer program",
    "pome.eye": "eye aperture",
    "pome.scholar": "young scholar",
    "hesk.beast": "shaggy beast",
    "hesk.v": "carry burdens",
    "holm.dwelling": "warm dwelling",
    "holm.v": "give a warm dwelling",
    "tosser.player": "one who throws balls",
    "tosser.jug": "water jug",
    "lisk.crowd": "a crowd pressed tightly",
    "lisk.fruit": "fruit which people press tightly",
    "zib.first": "red round",
    "zib.second": "round sweet zib",
    "zib.third": "sweet soft",
}
SYNSETS = {"entity": Synset("entity")} | {
    label: Synset(label.split(".")[0], gloss=gloss, pos="v" if label.endswith(".v") else "n")
    for label, gloss in SENSES.items()
}
SYNSETS["dask.club"].tags = {"dask": 6}
SYNSETS["pome.eye"].parents = SYNSETS["pome.scholar"].parents = "entity"
TRANSLATIONS = {
    "fin": {"dask.club": "nuija", "dask.v": "nuijia", "dask.mammal": "lepakko"},
    "jpn": {"dask.club": "棍棒", "dask.v": "棒で打つ"},
    "nld": {"dask.club": "dask", "dask.v": "dasken", "dask.mammal": "dask"},
}


def count_words(texts):
    vectors = np.zeros((len(texts), 4096))
    for row, text in enumerate(texts):
        for word in re.findall("[a-z]{3,}", text.lower()):
            vectors[row, zlib.crc32(word.encode()) % 4096] = 1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1)


def get_encoder():
    return count_words, Source("evidence", "Word counts", None, "0", "CC0", "Invented.")


@pytest.fixture(scope="module")
def evidence_directory(tmp_path_factory):
    """A directory with the inputs, the generated evidence, and a database built with it."""
    directory = tmp_path_factory.mktemp("evidence")
    (directory / "gcide.dict.dz").write_bytes(gzip.compress(DICTIONARY.encode()))
    for language in ("ita", *LANGUAGES):
        code, _, project = language.partition("_")
        file = directory / f"nltk/corpora/omw-1.4/{project or code}/wn-data-{code}.tab"
        file.parent.mkdir(parents=True)
        words = TRANSLATIONS.get(language, {}).items()
        lines = [f"{tiny.get_synset_id(label, SYNSETS)}\tlemma\t{word}\n" for label, word in words]
        file.write_text(f"# Wordnet {language}\t{code}\thttp://a.example\tCC0\n" + "".join(lines))
    wordnet = tiny.write_wordnet(directory / "wn", SYNSETS)
    build_options = options.parse_options(str(wordnet), None, "supersenses", ["none"])
    build_database(directory / "db", build_options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NLTK_DATA", str(directory / "nltk"))
        with polysemy.connect(directory / "db") as connection:
            write_evidence(connection, directory / "data", directory / "gcide.dict.dz", get_encoder)
        for name in ("weights.tsv", "tree-weights.tsv", meanings.COUNTS, meanings.COUNTS_SOURCES):
            shutil.copy(meanings.DATA_DIRECTORY / name, directory / "data")
        patch.setattr(meanings, "DATA_DIRECTORY", directory / "data")
        # An incremental rebuild would reuse the tables, so start from an empty file.
        (directory / "db").unlink()
        build_database(directory / "db", build_options)
    return directory


@pytest.mark.slow
@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("dask.club", "dask.v", {"same_origin": 1, "other_origins": 0, "in_dictionary": 1}),
        ("dask.club", "dask.mammal", {"same_origin": 0, "other_origins": 1, "entry_similarity": 0}),
        ("dask.club", "dask.person", {"same_origin": 1, "entry_mentions_word": 1}),
        ("dask.club", "dask.new", {"same_origin": 0, "other_origins": 0}),
        ("pome.eye", "pome.scholar", {"related_origins": 1, "other_origins": 0}),
        ("hesk.beast", "hesk.v", {"other_origins_across_pos": 1, "entry_mentions_word": 0}),
        ("holm.dwelling", "holm.v", {"same_origin": 1, "entry_similarity": 2 / 6**0.5}),
        ("tosser.player", "tosser.jug", {"unstated_origin": 1, "same_origin": 0}),
        ("lisk.crowd", "lisk.fruit", {"same_origin_apart": 1, "same_origin": 0}),
        ("zib.first", "zib.second", {"in_dictionary": 0, "gloss_similarity": 0.5}),
        ("zib.first", "zib.third", {"gloss_similarity": 0, "gloss_chain": 0.5}),
        ("zib.first", "zib.third", {"context_bridge": 2 / 3, "context_nearest": 2 / 3}),
        # Their parent is all that they share, and its weight is 0.7 relative to the gloss.
        ("pome.eye", "pome.scholar", {"gloss_chain": 0, "gloss_similarity": 0.49 / 1.49}),
        ("dask.club", "dask.v", {"n_languages": 3, "n_languages_sharing": 2}),
        ("dask.club", "dask.v", {"shared_translation": 0.5, "log_word_tags": np.log(7)}),
        ("dask.club", "dask.mammal", {"n_languages": 2, "n_languages_sharing": 0}),
    ],
)
def test_pair_feature_values(evidence_directory, a, b, expected):
    pair = sorted(tiny.get_synset_id(label, SYNSETS) for label in (a, b))
    columns = ", ".join(f"{name}::double" for name in expected)
    (result,) = query_database(
        evidence_directory / "db",
        f"select {columns} from sense_links where [synset_a, synset_b] = {pair}",
    )
    assert dict(zip(expected, result, strict=True)) == pytest.approx(expected, abs=0.03)


def test_build_loads_generated_evidence(evidence_directory):
    result = query_database(
        evidence_directory / "db", "select definition, origin from meanings where lemma = 'dask'"
    )
    assert {("a wooden club", "Old English dǣsc"), ("a flying mammal", "Latin dascus")} <= {*result}
    assert query_database(evidence_directory / "db", "select coverage from link_status") == [(1,)]
    sources = dict(
        query_database(
            evidence_directory / "db", "select name, version from sources where role = 'evidence'"
        )
    )
    assert sources["GCIDE"] == "0.1" and len(sources) == 2 + len(LANGUAGES)


def test_evidence_contains_no_source_text(evidence_directory):
    pairs, origins = (
        pl.read_parquet(evidence_directory / f"data/{name}.parquet")
        for name in ("pairs", "origins")
    )
    assert pairs.select(pl.col(pl.String)).columns == ["sense_key_a", "sense_key_b"]
    assert origins.columns == ["sense_key", "language", "etymon"]
    assert pairs.schema == pl.read_parquet_schema(meanings.DATA_DIRECTORY / "pairs.parquet")


def test_dictionary_entries_are_parsed(evidence_directory):
    entries, _ = gcide.read_dictionary(evidence_directory / "gcide.dict.dz", {"dask", "poam"})
    club = "OE. daske, AS. dǣsc; akin to G. dasch. See {Desh}."
    assert entries.rows() == [
        ("dask", "n", club, "A wooden club.", False, 0),
        ("dask", "n", club, "A person stiff as a dask.", True, 0),
        ("dask", "n", "F. dasque, fr. L. dascus.", "(Zool.) A flying mammal.", False, 1),
        ("dask", "v", None, "To strike with a wooden club.", False, 2),
        ("poam", "n", "L. pomilla. See {Puppet}.", "The eye aperture.", False, 3),
    ]


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        ("OE. penne, OF. penne, fr. L. penna.", ("Latin", "penna")),
        ("OE. banke; akin to Icel. bakki.", ("Middle English", "banke")),
        ("F. préserver, from L. prae before + servare to save.", ("French", "préserver")),
        ("OF. escaper, fr. LL. ex cappa out of the cape.", ("Old French", "escaper")),
        ("OF. boce, of G. origin.", ("Old French", "boce")),
        ("Icel. bakki.", ("Old Norse", "bakki")),
        ("OE. liht, AS. leíht; akin to OS. lioht.", ("Old English", "lēoht")),
        ("AS. beám.", ("Old English", "bēam")),
        ("AS. naegel.", ("Old English", "nægel")),
        ("OF. feire, fr. L. fariae, pl., days of rest.", ("Latin", "feriae")),
        ("Sp. el lagarto the lizard.", ("Spanish", "el lagarto")),
        ("F. chou de Savoie cabbage of Savoy.", ("French", "chou de Savoie")),
        ("OF. assesser, in LL. to assess.", ("Old French", "assesser")),
        ("L. fr. Gr. ?.", None),
        ("Cf. F. vanner.", None),
        ("From {Pen} to shut in.", None),
    ],
)
def test_origins(text, origin):
    assert etymons.parse_etymology(text, "pen").origin == origin


def test_dotted_consonants_are_decoded(tmp_path):
    path = tmp_path / "gcide.dict"
    path.write_text("Dask \\Dask\\, n. [Skr. m[.r][dsdot][=a].]\n   A small club.\n")
    definitions, _ = gcide.read_dictionary(path, {"dask"})
    assert etymons.parse_etymology(definitions["etymology"][0], "dask").origin == (
        "Sanskrit",
        "mṛḍā",
    )


def test_single_shared_etymon_does_not_relate_words():
    bright, bright_too, weightless = (
        etymons.parse_etymology(f"OE. liht; akin to G. {german}, Goth. {gothic}.", "light")
        for german, gothic in (("licht", "liuha"), ("licht", "liuhts"), ("leicht", "leihts"))
    )
    assert bright.is_related(bright_too) and not bright.is_related(weightless)


def test_lemma_is_removed_from_glosses():
    assert glosses.remove_word("Batting, as he bats; a battle", "bat") == ", as he ; a battle"
    assert glosses.remove_word("carried what he carries", "carry") == "what he"


@pytest.mark.slow
def test_missing_input_is_reported(evidence_directory, db, tmp_path):
    command = "evidence", "out", "--db", evidence_directory / "db", "--gcide"
    assert "apt-get install dict-gcide" in run_command(*command, "none.dz", ok=False).stderr
    (tmp_path / "notes.txt").write_text("no dictionary")
    assert "has no entries" in run_command(*command, "notes.txt", ok=False).stderr
    build_database(
        db, options.parse_options(str(tiny.write_wordnet(tmp_path / "later", version="3.1")))
    )
    with pytest.raises(PolysemyError, match=r"WordNet 3\.0"):
        write_evidence(
            polysemy.connect(db),
            tmp_path / "out",
            evidence_directory / "gcide.dict.dz",
            get_encoder,
        )
    assert not (tmp_path / "out").exists()


def test_transitive_and_intransitive_entries_are_not_homographs():
    entries = [
        ("eat", "v", "AS. etan."),
        ("eat", "v", None),
        ("bake", "v", "AS. bacan."),
        ("bake", "v", "AS. bacan; akin to G. backen."),
        ("lie", "v", "AS. leogan."),
        ("lie", "v", "AS. licgan."),
        ("pen", "n", "L. penna."),
        ("pen", "n", None),
    ]
    dictionary = pl.DataFrame(entries, ["lemma", "pos", "etymology"], orient="row")
    assert find_homographs(dictionary.with_row_index("entry"))["lemma"].to_list() == ["lie", "pen"]
    packaged_lemmas = set(pl.read_parquet(meanings.DATA_DIRECTORY / "homographs.parquet")["lemma"])
    assert packaged_lemmas & {"eat", "walk", "sing", "lie", "vice"} == {"lie", "vice"}
