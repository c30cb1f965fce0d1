-- The paper's method counts co-occurrences within a sentence, in any order and at any distance: a
-- head with the preposition, and a head with the class of another noun. SemCor's sentences are
-- long, so the unit is the span between punctuation marks, conjunctions and wh-words.
-- rates.sql describes the two tables.
create or replace temp table pairs as
with clauses as materialized (
    select
        document_id, sentence, position, kind, term,
        -- The `to` of an infinitive is not a preposition.
        lower(form) = 'to'
        and coalesce(lead(kind) over in_order in ('v', 'x'), false) as is_infinitive,
        count(*) filter (
            where kind in ('.', 'c') or (
                kind = 'p'
                and lower(form) in (
                    'that', 'if', 'because', 'while', 'although', 'though', 'whether'
                )
            )
        ) over in_order as clause
    from postings
    inner join terms using (term)
    window in_order as (partition by document_id, sentence order by position)
),

heads as materialized (
    select *, case kind when 'v' then 'verb' else 'noun' end as "role"
    from clauses
    where kind in ('n', 'v')
),

clause_prepositions as (
    select document_id, sentence, clause, preposition
    from clauses
    inner join prepositions using (document_id, sentence, position)
    where not is_infinitive
),

with_preposition as (
    select distinct document_id, heads.position, "role", term, preposition
    from heads
    inner join clause_prepositions using (document_id, sentence, clause)
),

with_class as (
    select distinct document_id, heads.position, heads."role", heads.term, concept
    from heads
    inner join heads as other using (document_id, sentence, clause)
    inner join term_concepts on other.term = term_concepts.term
    where other.kind = 'n' and other.position != heads.position and level = 1
)

select * from head_uses
union all
select "role", term, preposition, '' as context, count(*) as n
from with_preposition
group by "role", term, preposition
union all
select "role", term, '' as preposition, concept as context, count(*) as n
from with_class
group by "role", term, concept;

create or replace temp table probes as
select * from preposition_probes
union all
select
    case_id, unnest(['verb', 'noun']) as "role", 'object' as feature, '' as preposition,
    concept as context, '' as base_preposition, weight as "share"
from case_concepts
where case_concepts."role" = 'object' and level = 1;
