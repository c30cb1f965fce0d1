-- One line per lemma and part of speech, sorted by `base_form`, the key of its spelling.
-- The result is a single string, which Python reads several times as fast as that many rows.
-- chr(1) separates the fields, since it sorts before every character of a lemma.
with entries as (
    select
        -- Most lemmas are ASCII, and `get_spelling_key` is slow.
        if(strlen(lemma) = length(lemma), replace(lemma, '-', '_'), get_spelling_key(lemma))
            as base_form,
        lemma,
        pos,
        count(*) as n_senses,
        bool_and(is_name) as is_name
    from senses
    where $lemma_filter
    group by lemma, pos
),

entry_lines as (
    select concat_ws(chr(1), base_form, lemma, pos, n_senses, is_name::integer) as line
    from entries
)

select coalesce(string_agg(line, chr(10) order by line), '') as "lines"
from entry_lines;
