-- The synsets of the ambiguous senses, and those that they point to. One row per synset.
with pointers as (
    select source_id as synset_id, list(distinct target_id) as targets
    from relations
    where source_id in (select ambiguous_senses.synset_id from ambiguous_senses)
    group by source_id
),

required_synsets as (
    select synset_id from ambiguous_senses
    union
    select unnest(targets) as synset_id from pointers
),

spellings as (
    select synset_id, list(written_form order by sense_number, lemma) as words
    from senses
    group by synset_id
)

select
    synset_id,
    coalesce(words, []) as words,
    coalesce(definition, '') as definition,
    targets
from required_synsets
inner join synsets using (synset_id)
left join spellings using (synset_id)
left join pointers using (synset_id)
order by synset_id;
