-- The rows that both methods contribute to the two tables of rates.sql: each head's total
-- frequency, and the probe for its frequency with the preposition.
create or replace temp view head_uses as
select
    case kind when 'v' then 'verb' else 'noun' end as "role",
    term, '' as preposition, '' as context, n_uses as n
from terms
where kind in ('n', 'v');

create or replace temp view preposition_probes as
select
    case_id, "role", 'preposition' as feature, preposition,
    '' as context, '' as base_preposition, 1::double as "share"
from case_words
where "role" != 'object';
