-- The features of default_pairs.sql as log odds: one row per case, positive for the verb.
-- Base rates are per preposition, so a preposition's prior comes from the corpus, without labels.
create or replace temp table scores as
with signed_rates as (
    select *, case "role" when 'verb' then 1 else -1 end * "share" * ln(rate) as log_rate
    from rates
),

feature_scores as (
    select
        case_id,
        sum(log_rate) filter (where feature = 'preposition') as by_preposition,
        getvariable('object_weight')
        * coalesce(sum(log_rate) filter (where feature = 'object'), 0) as by_object,
        getvariable('structure_weight')
        * sum(ln(rate / (1 - rate))) filter (where feature = 'structure') as by_structure
    from signed_rates
    group by case_id
)

select
    *, getvariable('verb_bias')::double as bias,
    by_preposition + by_object + by_structure + bias as score
from feature_scores;
