-- The senses of the words of each case: one row per case, role and sense.
-- A word with no senses has one row, with no synset.
create or replace temp table case_senses as
with forms as (
    select *, spelled(written_form) as form from case_words
),

-- Monday and March are capitalized, but are times rather than names.
time_nouns as (
    select form
    from form_senses
    inner join synsets using (synset_id)
    where sense_number = 1 and lexname = 'noun.time' and form in (select forms.form from forms)
),

classified as materialized (
    select
        *,
        case
            when pos = 'v' then null
            when
                regexp_full_match(form, '[-+$]?[.,]?\d[\d.,/\\:-]*|\d{4}s')
                or form in (
                    'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten',
                    'hundred', 'thousand', 'million', 'billion', 'trillion', '%', 'percent'
                )
                then classify_numeral(form)
            when form in (
                'i', 'me', 'you', 'he', 'him', 'she', 'her', 'it', 'we', 'us', 'they', 'them',
                'myself', 'yourself', 'himself', 'herself', 'itself', 'ourselves', 'themselves',
                'this', 'that', 'these', 'those'
            ) then '#pronoun'
            when
                is_case_sensitive and regexp_matches(written_form, '^\p{Lu}')
                and form not in (select time_nouns.form from time_nouns)
                then '#name'
        end as placeholder
    from forms
)

select
    case_id, "role", classified.pos, preposition, synset_id, sense_key, sense_number,
    coalesce(placeholder, lemma, classified.form) as lemma,
    hash('case', classified.pos, coalesce(placeholder, lemma, classified.form), synset_id) as term,
    coalesce("share", 1) as "share"
from classified
left join form_senses
    on
        classified.pos = form_senses.pos
        and form_senses.form = case when placeholder is null then classified.form end;
