-- The tagged noun tokens, and one row per candidate type of each. Any of a token's tags is correct.
create temp table targets as
select
    document_id,
    position,
    is_test,
    min(lemma) as lemma,
    list_sort(list_distinct(list(basic_type))) as gold
from tags
inner join noun_senses using (sense_key)
inner join words using (document_id, position)
where basic_type is not null
group by document_id, position, is_test;

create temp table candidates as
with types as (
    select
        lemma,
        basic_type,
        row_number() over (partition by lemma order by min(sense_number)) as type_rank,
        count(*) over (partition by lemma) as n_types
    from noun_senses
    where basic_type is not null
    group by lemma, basic_type
)

select *
from targets
inner join types using (lemma);
