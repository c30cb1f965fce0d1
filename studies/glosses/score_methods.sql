-- Precision and coverage on the gold tokens with two or more senses: of each method, of their
-- combination, and of the ranker, whose `scores` are cross-validated. One row per method and group.
with predictions (method, synset_id, position, "row", priority) as (
    select method, synset_id, position, "row", priority from method_predictions
    union all
    select 'paper_combination', synset_id, position, "row", 100 from paper_predictions
    union all
    select 'fitted', synset_id, position, "row", 101 from predict_with_ranker(true)
)

select
    'senses, given tokens' as task,
    method,
    max(n_tokens) as n,
    avg(list_contains(concepts, concept)::integer) as "precision",
    count(*) / max(n_tokens) as coverage,
    pos_group as pos
from predictions
inner join candidates using ("row", synset_id, position)
inner join scored_tokens using (synset_id, position)
group by method, pos_group, group_order
order by min(min(priority)) over (partition by method), group_order;
