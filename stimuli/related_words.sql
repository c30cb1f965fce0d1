-- The words that are related to each requested lemma. One row per lemma.
-- They are the lemmas of its synsets, of the synsets one relation away and of its co-hyponyms, the
-- words of its definitions, and the words of its labels, associates and example sentences.
with own_synsets as materialized (
    select lemma, synset_id from senses
    where $lemma_filter
),

near_synsets as (
    select lemma, synset_id from own_synsets
    union
    select lemma, target_id as synset_id
    from own_synsets
    inner join relations on own_synsets.synset_id = relations.source_id
    union
    select own_synsets.lemma, siblings.source_id as synset_id
    from own_synsets
    inner join relations as parents on own_synsets.synset_id = parents.source_id
    inner join relations as siblings using (target_id, relation)
    where relation = 'hypernym'
),

texts as (
    select near_synsets.lemma, senses.lemma as related_text
    from near_synsets
    inner join senses using (synset_id)
    union all
    select lemma, definition as related_text
    from own_synsets
    inner join synsets using (synset_id)
    union all
    select lemma, concat_ws(' ', label, associates, examples) as related_text
    from meaning_labels
    where $lemma_filter
)

select
    lemma,
    list_distinct(flatten(list(regexp_extract_all(lower(related_text), '\pL+')))) as related_words
from texts
group by lemma;
