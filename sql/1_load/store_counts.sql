-- Store the built-in sense counts, and restore the user's.
insert into lexicon.main.sense_counts
with shipped_counts as (
    select sense_key, n from read_parquet($file)
),

general_counts as (
    select sense_key, n
    from shipped_counts
    semi join staged_senses using (sense_key)
),

-- A wordnet with over half of the shipped keys is assumed to derive from Princeton's. Its tag
-- counts are then SemCor's.
wordnet_origin as (
    select
        (select count(*) from general_counts) * 2
        > (select count(*) from shipped_counts) as is_princeton_derived
),

wordnet_counts as (
    select if(is_princeton_derived, 'semcor', 'wordnet') as source, sense_key, tag_count as n
    from staged_senses
    cross join wordnet_origin
    where tag_count > 0
),

corpus_counts as (
    select
        if(collection in ('brown1', 'brown2', 'brownv'), 'semcor', 'corpus') as source,
        sense_key,
        count(*) as n
    from lexicon.main.token_senses
    inner join lexicon.main.documents using (document_id)
    where synset_id is not null
    group by source, sense_key
),

all_counts as (
    select 'general' as source, sense_key, n from general_counts
    where (select is_princeton_derived from wordnet_origin)
    union all
    select source, sense_key, n from wordnet_counts
    union all
    select source, sense_key, n from corpus_counts
    where source not in (select wordnet_counts.source from wordnet_counts)
    union all
    select source, sense_key, n from user_counts
)

select source, sense_key, n
from all_counts
order by source, sense_key;
