-- The synsets whose glosses were requested.
create temp table requested_synsets as
with requested_lemmas as (
    select as_lemma(word) as lemma
    from (select unnest(getvariable('words')::varchar[]) as word) as input_words
)

select synset_id
from synsets
where
    list_contains(getvariable('parts_of_speech'), pos)
    and definition != ''
    and (
        not exists (select 1 from requested_lemmas)
        or synset_id in (
            select senses.synset_id from senses semi join requested_lemmas using (lemma)
        )
    );
