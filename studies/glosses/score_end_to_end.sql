-- Accuracy from the raw definition: a missed word, or a wrong part of speech, is an error.
-- Tokenization differs slightly, so a gold token is compared with the nearest prediction for its
-- lemma. One row per group.
with predictions as (
    select synset_id, gloss_senses.lemma, position as predicted_position, concept
    from gloss_senses
    inner join inventory using (sense_key)
),

outcomes as (
    select pos_group, group_order, coalesce(list_contains(concepts, concept), false) as is_correct
    from scored_tokens
    left join predictions using (synset_id, lemma)
    qualify row_number() over (
        partition by pos_group, synset_id, position
        order by abs(position - predicted_position), predicted_position
    ) = 1
)

select
    'senses, end to end' as task,
    getvariable('method') as method,
    count(*) as n,
    avg(is_correct::integer) as "precision",
    1.0::double as coverage,
    pos_group as pos
from outcomes
group by pos_group, group_order
order by group_order;
