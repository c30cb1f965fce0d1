"""The senses that the tagger reads from the database and from the cache."""

import polars as pl
import pytest

from polysemy.database.sql import MAX_INLINE_LEMMAS
from polysemy.lexicon.session import Session
from polysemy.tagger.lexicon import Lexicon


@pytest.mark.slow
def test_cached_senses_are_complete_for_any_number_of_lemmas(real_database):
    query = "select lemma from senses group by lemma having count(*) > 9 order by hash(lemma)"
    with Session(real_database) as session:
        lemmas = session.connection.sql(query).pl()["lemma"]
        expected = Lexicon(session.connection).get_senses(lemmas)
        for count in (3, 60, MAX_INLINE_LEMMAS, MAX_INLINE_LEMMAS + 1):
            senses = Lexicon(session.connection, session).get_senses(lemmas[:count])
            assert senses.equals(expected.filter(pl.col("lemma").is_in([*lemmas[:count]])))
