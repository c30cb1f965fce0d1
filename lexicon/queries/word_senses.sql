-- Each sense of the requested lemmas, with its meaning and its word's labels. A noun that the
-- paper's model counts has its basic type too. The parameter `types` is a query of `noun_senses`.
with type_names as (
    select basic_type, max(name) as type_name
    from basic_types
    group by basic_type
)

select
    lemma,
    senses.sense_number,
    sense_key,
    senses.synset_id,
    basic_type,
    "cluster",
    definition,
    senses.pos,
    senses.is_name,
    coalesce(n, 0) as n_uses,
    type_name,
    types.sense_key is not null as counts_for_pi,
    entry,
    is_known,
    unlisted_meaning,
    is_offensive
from senses
inner join synsets using (synset_id)
left join homonym_clusters using (lemma, sense_key)
left join $types as types using (lemma, sense_key)
left join counts_in_force using (sense_key)
left join type_names using (basic_type)
left join word_labels using (lemma)
where $lemma_filter
order by lemma, strpos('nvar', senses.pos), senses.sense_number, sense_key;
