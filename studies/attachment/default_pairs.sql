-- The default method counts only the words that fill a role in `phrases`, which implements the
-- paper's closing proposals: order, distance and compatible structure. It has three features:
--   preposition: how often each head is followed by the preposition;
--   object: how often the object then has the class of the case's object;
--   structure: how often a phrase with such an object follows no noun, and so cannot attach to one.
-- rates.sql describes the two tables.
create or replace temp table pairs as
with classes as (
    select document_id, position, concept
    from phrases
    inner join term_concepts using (term)
    where "role" = 'object' and level = 1
)

select * from head_uses
union all
select "role", term, preposition, '' as context, 1 as n
from phrases
union all
select "role", term, preposition, concept as context, 1 as n
from phrases
inner join classes using (document_id, position)
where "role" != 'object'
union all
select "role", term, preposition, 'no noun' as context, 1 as n
from phrases
where "role" = 'object' and follows_no_noun;

create or replace temp table probes as
select * from preposition_probes
union all
select
    case_id, unnest(['verb', 'noun']) as "role", 'object' as feature, preposition,
    concept as context, preposition as base_preposition, weight as "share"
from case_concepts
where case_concepts."role" = 'object' and level = 1
union all
select
    case_id, "role", 'structure' as feature, preposition, 'no noun' as context,
    preposition as base_preposition, 1 as "share"
from case_words
where "role" = 'object';
