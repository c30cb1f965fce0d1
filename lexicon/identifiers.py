"""Resolve sense keys, synset names, offsets and interlingual identifiers (ILIs) to senses."""

import re

from polysemy.database.sql import Connection, Row, query_rows, read_sql_file
from polysemy.errors import PolysemyError
from polysemy.formatting import format_list
from polysemy.morphology.spelling import normalize_lemma

# The prefixes name wordnets only: a BabelNet id, such as bn:00015267n, is not an offset.
OFFSET = re.compile(
    r"(?:(?:p?wn(?:3[01])?|o?ewn|omw-[a-z]+|eng-3[01])[-:])?"
    r"(?:(?P<leading_pos>[nvars])[-#]?(?=\d{8}$))?(?P<offset>\d{4,8})(?:[-._]?(?P<pos>[nvars]))?"
)
SYNSET_NAME = re.compile(r"(?P<lemma>.+)[.#](?P<pos>[nvars])[.#](?P<number>\d{1,3})")
ILI = re.compile(r"(?:ili:)?(?P<ili>i\d+)")
SENSE_KEY = re.compile(r".+%\d.*")


def is_identifier(text: str) -> bool:
    """Return whether `text` has the syntax of a sense key, synset name, offset or ILI."""
    identifier = normalize_lemma(text)
    return any(pattern.fullmatch(identifier) for pattern in (OFFSET, SYNSET_NAME, ILI, SENSE_KEY))


def find_sense(connection: Connection, text: str) -> Row | None:
    """Return the `lemma`, `sense_key` and `synset_id` that `text` identifies, or None.

    A synset resolves to the sense of its first word. Raises PolysemyError if `text` is ambiguous,
    or if the database cannot resolve its kind of identifier.
    """
    identifier = normalize_lemma(text)
    if "%" in identifier:
        senses = query_rows(
            connection, read_sql_file("lexicon/queries/sense_by_key"), key=identifier
        )
        return senses[0] if senses else None
    name = SYNSET_NAME.fullmatch(identifier)
    synset_ids = (
        _find_by_name(connection, name) if name else _find_by_id(connection, identifier, text)
    )
    if len(synset_ids) > 1:
        choices = format_list(f"`{synset_id}`" for synset_id in synset_ids)
        raise PolysemyError(f"`{text}` matches several synsets. Give one of {choices}.")
    if not synset_ids:
        return None
    query, lemma = read_sql_file("lexicon/queries/sense_by_synset"), name["lemma"] if name else None
    if senses := query_rows(connection, query, synset_id=synset_ids[0], lemma=lemma):
        return senses[0]
    raise PolysemyError(
        f"`{text}` is the synset {synset_ids[0]}, which has no word in this lexicon."
    )


def _find_by_name(connection: Connection, name: re.Match[str]) -> list[str]:
    query = read_sql_file("lexicon/queries/synset_by_name")
    synsets = query_rows(connection, query, **name.groupdict() | {"number": int(name["number"])})
    return [row["synset_id"] for row in synsets]


def _find_by_id(connection: Connection, identifier: str, text: str) -> list[str]:
    if ili := ILI.fullmatch(identifier):
        if "ili" not in connection.sql("from synsets").columns:
            raise PolysemyError(
                f"Cannot look up `{text}`: this database has no column synsets.ili. "
                "Run `polysemy build` to add it."
            )
        column, values = "ili", [ili["ili"]]
    elif offset := OFFSET.fullmatch(identifier):
        pos = offset["pos"] or offset["leading_pos"]
        # Without a part of speech, only all eight digits distinguish an offset from a number.
        pos_codes = pos.replace("s", "a") if pos else "nvar" * (len(offset["offset"]) == 8)
        column, values = "synset_id", [f"{offset['offset']:0>8}-{code}" for code in pos_codes]
    else:
        # A WN-LMF file may have ids of any form.
        column, values = "lower(synset_id)", [re.sub("-s$", "-a", identifier)]
    query = f"select synset_id from synsets where {column} in $values::varchar[] order by synset_id"
    return [row["synset_id"] for row in query_rows(connection, query, values=values)]
