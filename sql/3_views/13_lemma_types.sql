-- The basic types of each noun (Utt & Padó 2011, section 2.1). One row per noun and type.
create or replace view lemma_types as
select distinct lemma, basic_type
from noun_senses
where basic_type is not null;

comment on view lemma_types is 'One row per noun and basic type of one of its senses.';
