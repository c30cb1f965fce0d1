-- The difference in conceptual presence between the heads: one row per case, positive for the verb.
--   presence = ln(rate / base_rate), where base_rate is the rate of all verbs or of all nouns
create or replace temp table scores as
select
    case_id,
    getvariable('verb_bias') + sum(
        case "role" when 'verb' then 1 else -1 end
        * case feature when 'object' then getvariable('object_weight') else 1 end
        * "share" * ln(rate / base_rate)
    ) as score
from rates
group by case_id;
