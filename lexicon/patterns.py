"""List the regular patterns of the lexicon, and the words that show one."""

from typing import TYPE_CHECKING

from polysemy.database.sql import Connection, Relation, Row, query_rows, read_sql_file
from polysemy.errors import PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.lexicon.session import Database, Session
from polysemy.morphology.spelling import MAX_WORD_LENGTH, find_lemma
from polysemy.progress import log_info

if TYPE_CHECKING:
    import polars as pl

USAGE = (
    "Pass two classes, as in `polysemy patterns animal meat`, or a name that `polysemy patterns` "
    'lists, as in `polysemy patterns "tree / wood"`.'
)
# Another pair of senses is mentioned if it has more than this share of the best pair's words.
MIN_ALTERNATIVE_SHARE = 0.25


def patterns(
    first: str | None = None, second: str | None = None, *, gaps: bool = False, db: Database = None
) -> pl.DataFrame:
    """Return the regular patterns, or the words and senses that show one.

    Pass a pattern's name as `first`, or two noun classes as `first` and `second`. A class is a word
    or a synset name, such as `food.n.02`. Of a word's senses, the one that gives most words is
    used. With `gaps`, return the nouns of the first class that have no sense in the second.

    >>> polysemy.patterns("animal", "meat").select("lemma", "definition_b")
    """
    with Session(db) as session:
        rows: pl.DataFrame = query_patterns(session.connection, first, second, gaps=gaps).pl()
    return rows


def query_patterns(
    connection: Connection, first: str | None, second: str | None, *, gaps: bool
) -> Relation:
    """Return the result of `patterns` as a lazy relation, without importing polars."""
    if first is None and second is None and not gaps:
        return connection.sql("from patterns")
    if isinstance(first, str) and second is None:
        sides = [" ".join(side.split()) for side in first.split("/", 1)]
        query = "from pattern_classes where pattern = $name"
        if rows := query_rows(connection, query, name=" / ".join(sides).lower()):
            return _query_named_pattern(connection, rows[0], gaps=gaps)
        if len(sides) != 2:
            raise PolysemyError(f"No pattern is named `{first[:MAX_WORD_LENGTH]}`. {USAGE}")
        first, second = sides
    if first is None or second is None:
        raise PolysemyError(USAGE)
    return _query_class_pair(connection, str(first), str(second), gaps=gaps)


def _query_named_pattern(connection: Connection, pattern: Row, *, gaps: bool) -> Relation:
    if gaps:
        return _query_gaps(connection, pattern["class_id_a"], pattern["class_id_b"])
    members = "from pattern_members where pattern = $name"
    return _query_words(connection, members, name=pattern["pattern"])


def _query_class_pair(connection: Connection, first: str, second: str, *, gaps: bool) -> Relation:
    candidates = [_find_classes(connection, name) for name in (first, second)]
    members_query = read_sql_file("lexicon/queries/class_members")
    connection.execute(
        f"create or replace temp table class_members as {members_query}",
        {"first": [*candidates[0]], "second": [*candidates[1]]},
    )
    class_a, class_b = _select_class_pair(connection, first, second, candidates)
    if gaps:
        return _query_gaps(connection, class_a, class_b)
    members = "from class_members where class_a = $class_a and class_b = $class_b"
    return _query_words(connection, members, class_a=class_a, class_b=class_b)


def _query_gaps(connection: Connection, class_a: str, class_b: str | None) -> Relation:
    query = read_sql_file("lexicon/queries/class_gaps")
    return connection.sql(query, params={"first": class_a, "second": class_b})


def _query_words(connection: Connection, members_query: str, **parameters: str) -> Relation:
    query = f"with members as ({members_query}) {read_sql_file('lexicon/queries/class_words')}"
    return connection.sql(query, params=parameters)


def _find_classes(connection: Connection, name: str) -> dict[str, Row]:
    """Return synset_id -> row for the noun synsets that `name` may denote."""
    query = read_sql_file("lexicon/queries/named_classes")
    text = name[:MAX_WORD_LENGTH].strip().lower()
    rows = query_rows(connection, query, name=text, lemma=find_lemma(connection, text, "n"))
    # A lexicon of another language has the English names of its synsets.
    if not rows and (rows := query_rows(connection, query, name=f"{text}.n.01", lemma=None)):
        query = "from synsets where pos = 'n' and starts_with(name, $prefix) order by name"
        rows = query_rows(connection, query, prefix=rows[0]["name"].removesuffix("01"))
    if not rows:
        raise PolysemyError(
            f"`{name[:MAX_WORD_LENGTH]}` is no noun of this wordnet, nor the name of a noun "
            "synset, such as animal.n.01. Pass a singular noun, or the name of a pattern."
        )
    return {row["synset_id"]: row for row in rows}


def _select_class_pair(
    connection: Connection, first: str, second: str, candidates: list[dict[str, Row]]
) -> tuple[str, str]:
    """Return the pair of `candidates` with most words, the first on a tie, and log the choice."""
    query = "select class_a, class_b, count(*) from class_members group by all"
    word_counts = {(a, b): count for a, b, count in connection.execute(query).fetchall()}
    pairs = [(a, b) for a in candidates[0] for b in candidates[1] if a != b]
    if not pairs:
        raise PolysemyError(f"`{first}` and `{second}` are one class. Pass two different classes.")
    best_pair, *alternatives = sorted(pairs, key=lambda pair: -word_counts.get(pair, 0))
    best_count = word_counts.get(best_pair, 0)
    for name, synsets, selected_id in zip((first, second), candidates, best_pair, strict=True):
        if len(synsets) > 1:
            selected = synsets[selected_id]
            others = format_list(row["name"] for row in synsets.values() if row is not selected)
            log_info(
                f"`{name}` has {len(synsets)} senses, and is taken as {selected['name']}: "
                f"{selected['definition']}. For another, pass its name: {others}."
            )
    for a, b in alternatives[:2]:
        if word_counts.get((a, b), 0) > MIN_ALTERNATIVE_SHARE * best_count:
            names = f"{candidates[0][a]['name']} {candidates[1][b]['name']}"
            log_info(f"`{names}` has {format_count(word_counts[a, b], 'word')} too.")
    query = read_sql_file("lexicon/queries/larger_pattern")
    for row in query_rows(connection, query, classes=[*best_pair], word_count=best_count):
        log_info(f"`{row['pattern']}` shares one of these classes, and has {row['n']:,} words.")
    if not best_count:
        log_info("No noun has related senses in these two classes.")
    return best_pair
