-- Store the noun patterns and the conversion patterns, with their pairs of senses.
insert into pattern_classes by name
with all_patterns as materialized (
    select pattern_id, pattern, 'n' as pos_b, class_id_a, class_id_b, strength from named_patterns
    union all by name
    select distinct row_id as pattern_id, pattern, 'v' as pos_b, class_id as class_id_a
    from conversion_pairs
),

noun_counts as (
    select ancestor_id as synset_id, count(distinct lemma) as n_nouns
    from hypernym_closure
    inner join senses using (synset_id)
    where ancestor_id in (select unnest([class_id_a, class_id_b]) from all_patterns)
    group by ancestor_id
),

classes as materialized (
    select
        synset_id,
        n_nouns,
        name,
        synset_id in (
            select hypernym_closure.synset_id from hypernym_closure
            inner join class_synsets as top on ancestor_id = top.synset_id
            where top.name in ('object.n.01', 'matter.n.03')
        ) as is_physical
    from noun_counts
    inner join class_synsets using (synset_id)
)

select
    pattern,
    a.name as class_a,
    b.name as class_b,
    class_id_a,
    class_id_b,
    a.n_nouns as n_nouns_a,
    b.n_nouns as n_nouns_b,
    a.is_physical or b.is_physical is true as is_concrete,
    strength,
    'n' as pos_a,
    pos_b
from all_patterns
inner join classes as a on class_id_a = a.synset_id
left join classes as b on class_id_b = b.synset_id
order by pos_b, pattern_id;

insert into pattern_pairs by name
with all_pairs as (
    select pattern, noun_pattern_pairs.* exclude (pattern_id), 'n' as pos_b
    from noun_pattern_pairs
    inner join named_patterns using (pattern_id)
    union all by name
    select * exclude (row_id, class_id), 'v' as pos_b from conversion_pairs
)

select *, 'n' as pos_a from all_pairs
order by lemma, pattern, sense_key_a, sense_key_b;
