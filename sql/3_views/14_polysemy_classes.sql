-- CoreLex's polysemy classes (Buitelaar 1998): the nouns that have exactly the same types.
-- One row per set of types, including singletons. The examples are its most frequent nouns.
create or replace view polysemy_classes as
with nouns as (
    select
        lemma,
        array_to_string(list_sort(list_distinct(list(basic_type))), ' ') as types,
        count(distinct basic_type) as n_types,
        coalesce(sum(tag_count), 0) as n_tagged
    from noun_senses
    where basic_type is not null
    group by lemma
)

select types, n_types, count(*) as n_lemmas, min_by(lemma, (-n_tagged, lemma), 5) as examples
from nouns
group by types, n_types;

comment on view polysemy_classes is 'One row per set of basic types that some noun has.';
comment on column polysemy_classes.types is 'The type codes in order, as in ''anm fod''.';
comment on column polysemy_classes.n_types is 'The number of basic types.';
comment on column polysemy_classes.n_lemmas is 'The number of nouns with exactly these types.';
comment on column polysemy_classes.examples is
'Up to five of them, the most frequently tagged first.';
