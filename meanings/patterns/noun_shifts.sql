-- The pairs of noun senses that may show a pattern, from the source sense to the derived one.
-- In English, a labelled pair counts if it is a metaphor or a metonymy that is not weak, and an
-- unlabelled pair if p_direct >= `$min_p_direct`. Other lexicons have no links, so every pair
-- counts. A pair of two instances, such as a state and its river, never does.
insert into noun_shifts by name
with nouns as materialized (
    select lemma, synset_id, min(sense_key) as sense_key, min(sense_number) as sense_number
    from senses
    semi join ancestry using (synset_id)
    group by lemma, synset_id
),

pairs as (
    select
        lemma,
        if(derived_synset = synset_a, synset_b, synset_a) as source_id,
        derived_synset as derived_id,
        joined_at,
        p_direct,
        p_metaphor
    from sense_links
    where
        pos = 'n' and joined_at is not null
        and if(same_entry is null, p_direct >= $min_p_direct, link in ('metaphor', 'metonymy'))
    union all
    select
        a.lemma,
        a.synset_id as source_id,
        b.synset_id as derived_id,
        1 as joined_at,
        null as p_direct,
        null as p_metaphor
    from nouns as a
    inner join nouns as b
        on a.lemma = b.lemma and (a.sense_number, a.synset_id) < (b.sense_number, b.synset_id)
    where not $has_links
),

instances as (
    select source_id as synset_id from relations
    where relation = 'instance_hypernym'
)

select pairs.*, source.sense_key as source_key, derived.sense_key as derived_key
from pairs
inner join nouns as source on pairs.lemma = source.lemma and source_id = source.synset_id
inner join nouns as derived on pairs.lemma = derived.lemma and derived_id = derived.synset_id
where
    source_id not in (select instances.synset_id from instances)
    or derived_id not in (select instances.synset_id from instances)
order by pairs.lemma, source_key, derived_key;
