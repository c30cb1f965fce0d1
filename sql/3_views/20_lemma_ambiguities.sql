-- The variation spectrum of each noun (Utt & Padó 2011, section 2.2): every unordered pair of its
-- types is a basic ambiguity. One row per noun and pair.
create or replace view lemma_ambiguities as
with types as materialized (
    select lemma, basic_type from lemma_types
)

select a.lemma, a.basic_type as type_a, b.basic_type as type_b
from types as a
inner join types as b on a.lemma = b.lemma and a.basic_type < b.basic_type;

comment on view lemma_ambiguities is 'One row per noun and pair of its basic types.';
comment on column lemma_ambiguities.type_a is 'The first type of the pair, in the order of codes.';
comment on column lemma_ambiguities.type_b is 'The second type of the pair.';
