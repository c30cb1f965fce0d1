"""Generate the packaged evidence from GCIDE, the Open Multilingual Wordnet and an encoder."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import polars as pl

from polysemy.database.atomic import write_atomically
from polysemy.database.connection import is_english
from polysemy.database.frames import save_parquet
from polysemy.database.sql import Connection, query_rows
from polysemy.downloads.fetch import require_package
from polysemy.errors import PolysemyError
from polysemy.loaders import gcide, omw
from polysemy.loaders.files import Source
from polysemy.meanings.links import list_ambiguous_senses
from polysemy.progress import log_info
from polysemy.training.evidence import encoder
from polysemy.training.evidence.glosses import Encode
from polysemy.training.evidence.pair_features import (
    LANGUAGES,
    compute_pair_features,
    find_homographs,
)


def load_mpnet(cache_directory: Path) -> tuple[Encode, Source]:
    """Return the sentence encoder, which caches in `cache_directory`, and its source record."""
    source = Source(
        "evidence",
        encoder.REPOSITORY,
        encoder.REVISION,
        encoder.WEIGHTS_CHECKSUM,
        encoder.LICENCE,
        encoder.CITATION,
    )
    return encoder.SentenceEncoder(cache_directory), source


def write_evidence(
    connection: Connection,
    output_directory: Path,
    dictionary: Path,
    get_encoder: Callable[[], tuple[Encode, Source]],
) -> list[Path]:
    """Write the evidence files to `output_directory`, and return their paths.

    `dictionary` is GCIDE. All inputs are validated before `get_encoder` is called, and no file is
    replaced until all are written.
    """
    wordnets = query_rows(connection, "select name, version from sources where role = 'wordnet'")
    if wordnets != [{"name": "WordNet", "version": "3.0"}] or not is_english(connection):
        raise PolysemyError(
            "This requires a database of WordNet 3.0, since the translations use its offsets."
        )
    list_ambiguous_senses(connection)
    log_info("Reading the dictionary and the translations…")
    lemmas = set(connection.table("senses").pl()["lemma"])
    all_definitions, dictionary_source = gcide.read_dictionary(dictionary, lemmas)
    ambiguous_senses = connection.table("ambiguous_senses").pl()
    definitions = all_definitions.join(ambiguous_senses, "lemma", "semi", maintain_order="left")
    require_package("omw-1.4")
    sources, translations = [dictionary_source], []
    for language in LANGUAGES:
        texts = omw.read_tab_file(language)
        sources.append(omw.stage_entries(connection, texts, "evidence"))
        words = connection.sql("select synset_id, lemma from entries").pl()
        translations.append(words.with_columns(language=pl.lit(language)))
    encode, encoder_source = get_encoder()
    output_directory.mkdir(parents=True, exist_ok=True)
    features = compute_pair_features(connection, definitions, pl.concat(translations), encode)

    names = "pairs.parquet", "origins.parquet", "homographs.parquet", "sources.tsv"
    files = [output_directory / name for name in names]
    with ExitStack() as stack:
        pairs_path, origins_path, homographs_path, sources_path = (
            stack.enter_context(write_atomically(file)) for file in files
        )
        save_parquet(
            features.pairs, pairs_path, compression_level=19, row_group_size=len(features.pairs)
        )
        save_parquet(features.origins, origins_path, compression_level=19)
        save_parquet(find_homographs(all_definitions), homographs_path, compression_level=19)
        table = pl.DataFrame(map(asdict, [encoder_source, *sources]))
        table.write_csv(sources_path, separator="\t")
    return files
