-- The predicted and the gold logic forms of each gloss.
with clauses as (
    select
        synset_id,
        clause,
        list({ 'name': predicate, 'kind': kind, 'arguments': arguments } order by position, place)
            as atoms
    from logic_forms
    group by synset_id, clause
),

glosses as (
    select synset_id, list(atoms order by clause) as predicted
    from clauses
    group by synset_id
)

select synset_id, predicted, gold
from gold_logic_forms
left join glosses using (synset_id)
order by synset_id;
