-- The normalized `form` of each word of `lookup_words`. It `is_resolved` if it is a lemma that has
-- the part of speech `pos`, or a lemma without spelling variants.
-- The semi join hashes the forms, whereas `is_lemma` would hash the whole wordnet.
create or replace temp table lookup_results as
with forms as (
    select word, nullif(spelled(word), '') as form from lookup_words
),

exact_matches as (
    select lemma as form, bool_or(pos = coalesce($pos, pos)) as has_pos
    from senses
    semi join forms on lemma = form
    group by lemma
)

select
    word,
    form,
    case
        when has_pos is not null then has_pos or not may_have_variants(form)
        when form is not null then false
    end as is_resolved
from forms
left join exact_matches using (form);
