-- The prediction for each case, in order. `of` nearly always attaches to the noun, so a rule
-- assigns it N. The score is rounded so that summation order cannot break a tie.
select
    spelled(preposition) = 'of' as is_of,
    case when is_of or round(score, 9) <= 0 then 'N' else 'V' end as predicted,
    scores.*
from cases
inner join scores using (case_id)
order by case_id;
