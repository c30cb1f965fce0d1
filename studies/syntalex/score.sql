-- Each prediction, scored by Senseval's rules: it is correct if it is one of the key's senses, and
-- correct at the coarse grain if it has the same top-level sense as one of them.
with gold as (
    select "row", unnest(senses) as sense from instances
),

outcomes as (
    select
        "row",
        system,
        bool_or(gold.sense = predicted) as fine,
        bool_or(coalesce(gold_top.top, gold.sense) = coalesce(predicted_top.top, predicted))
            as coarse
    from predictions
    inner join gold using ("row")
    left join top_senses as gold_top on gold.sense = gold_top.sense
    left join top_senses as predicted_top on predictions.predicted = predicted_top.sense
    group by "row", system
)

select
    lexelt,
    lemma,
    instance_id,
    system,
    predicted,
    nullif(array_to_string(senses, ' '), '') as gold,
    fine,
    coarse
from predictions
inner join instances using ("row")
left join outcomes using ("row", system)
order by system, "row";
