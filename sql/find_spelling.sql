-- Resolve a spelling to its lemma. An exact match has priority. Other candidates have the same
-- spelling key, and are ranked by edit distance (if the word has marks), then nouns first, then
-- sense count.
-- These temporary objects refer to a table, so they are created after the file is attached.
create or replace temp view other_spellings as
with marked_lemmas as (
    select lemma, count(*) as n_senses, string_agg(pos, '') as pos_codes
    from lexicon.main.senses
    where regexp_matches(lemma, '[^a-z0-9_.'']')
    group by lemma
)

select
    lemma as marked_lemma,
    n_senses,
    pos_codes,
    get_spelling_key(unnest(list_distinct([lemma, add_vowel_letters(lemma)]))) as spelling_key
from marked_lemmas;

create or replace temp macro is_lemma(form) as
form in (select known_sense.lemma from lexicon.main.senses as known_sense);

create or replace temp macro has_pos(form, pos_code) as
form in (
    select known_sense.lemma from lexicon.main.senses as known_sense
    where known_sense.pos = coalesce(pos_code, known_sense.pos)
);

-- False if no other lemma can be a spelling of the lemma `form`. It is cheaper than the search.
create or replace temp macro may_have_variants(form) as
not regexp_full_match(form, '[a-z]+')
or exists (
    select 1 from lexicon.main.senses as known_sense
    where strlen(known_sense.lemma) != length(known_sense.lemma)
);

-- The lemma with the part of speech `pos_code` (NULL for any) that a `spelled` form matches, or
-- NULL. If the form has marks and is a lemma, the marks identify it, so it has no variant.
create or replace temp macro find_spelling(form, pos_code) as
case
    when has_pos(form, pos_code) then form
    when
        pos_code is not null and get_spelling_key(form) != replace(form, '-', '_')
        and is_lemma(form)
        then null
    when has_pos(get_spelling_key(form), pos_code) then get_spelling_key(form)
    else (
        select marked_lemma
        from other_spellings as other
        where
            spelling_key = get_spelling_key(form)
            and (pos_code is null or contains(pos_codes, pos_code))
        order by
            levenshtein(marked_lemma, form) * (spelling_key != form)::int asc,
            contains(pos_codes, 'n') desc, other.n_senses desc, marked_lemma asc
        limit 1
    )
end;
