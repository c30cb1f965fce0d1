-- The basic types and π of each requested lemma that the wordnet has. One row per lemma.
with words as (
    select lemma, bool_or(pos = 'n') as is_noun
    from senses
    where $lemma_filter
    group by lemma
),

nouns as (
    select
        lemma,
        nullif(array_to_string(list_sort(list_distinct(list(basic_type))), ' '), '') as types,
        bool_or(is_name) as counts_a_name
    from noun_senses
    where $lemma_filter
    group by lemma
),

noun_indexes as (
    select * from polysemy_index
    where $lemma_filter
)

select
    lemma,
    case
        when n_types > 1 then 'scored'
        when n_types = 1 then 'one_type'
        when is_noun then 'no_type'
        else 'not_a_noun'
    end as status,
    coalesce(n_senses, 0) as n_senses,
    coalesce(n_types, 0) as n_types,
    coalesce(n_ambiguities, 0) as n_ambiguities,
    types,
    pi,
    counts_a_name
from words
left join noun_indexes using (lemma)
left join nouns using (lemma);
