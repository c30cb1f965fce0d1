-- One row per `form` of the table `forms`, part of speech, and lemma of the wordnet that the form
-- inflects. `lemma_rank` orders a form's rows from the likeliest. Any one word of a compound may be
-- inflected, as in `attorneys_general` and `field_mice`, and hyphens count as spaces.
-- A form that is itself a lemma of that part of speech `is_preferred` as an inflection only if the
-- base is tagged more often: banks to bank, but not physics to physic. An irregular form needs a
-- margin of more than 10: teeth to tooth, but not cola to colon.
with spellings as materialized (
    select
        form,
        unnest(list_distinct([replace(form, '-', '_'), get_spelling_key(form)])) as spelling
    from forms
),

-- Each word of a compound, and the whole in both spellings that the exception lists use.
segments as materialized (
    select
        form as full_form,
        words[word_index] as form,
        words[:word_index - 1] as words_before,
        words[word_index + 1:] as words_after
    from (
        select
            form,
            string_split(spelling, '_') as words,
            generate_subscripts(words, 1) as word_index
        from spellings
    ) as split_spellings
    union all
    select
        form as full_form,
        unnest([form, spelling, replace(spelling, '_', '-')]) as form,
        [] as words_before,
        [] as words_after
    from spellings
    where contains(spelling, '_')
),

candidates as materialized (
    select
        full_form as form,
        pos,
        replace(array_to_string(words_before || [lemma] || words_after, '_'), '-', '_') as spelling,
        bool_or(ending is null) as is_irregular,
        bool_and(ending is not distinct from 'ed') as is_regular_past
    from segments
    inner join get_lemma_candidates('segments') using (form)
    where ending is null or not contains(form, '_') and not contains(form, '-')
    group by all
),

lemmas as materialized (
    select
        lemma,
        pos,
        -- The condition avoids copying the many lemmas that have no hyphen.
        if(contains(lemma, '-'), replace(lemma, '-', '_'), lemma) as spelling,
        coalesce(sum(tag_count), 0) as tag_total,
        bool_and(is_name) as is_name
    from senses
    where
        spelling in (
            select unnest([candidates.spelling, replace(form, '-', '_')]) from candidates
        )
    group by lemma, pos
)

select
    form,
    candidates.pos,
    base.lemma,
    form_entry.lemma is null
    or base.tag_total > form_entry.tag_total + if(is_irregular, 10, 0) as is_preferred,
    row_number() over (
        partition by form
        order by
            -- Among nouns the exception lists rank first: `leaves` is from leaf, not from leave.
            candidates.pos = 'n' and is_irregular desc,
            -- A verb with an irregular past seldom has a regular one: `singed` is from singe.
            is_regular_past and base.lemma in (
                select inflections.lemma from inflections
                where inflections.pos = 'v' and not regexp_matches(inflections.form, '(ing|ed|s)$')
            ) asc,
            base.tag_total desc,
            is_irregular desc,
            length(base.lemma) desc,
            contains(base.lemma, '-') = contains(form, '-') desc,
            base.lemma asc,
            strpos('nvar', candidates.pos) asc
    ) as lemma_rank
from candidates
inner join lemmas as base using (spelling, pos)
left join lemmas as form_entry on candidates.form = form_entry.lemma and base.pos = form_entry.pos
where
    base.lemma != form
    -- Function words are not plurals: `was`, `its` and `does` are not from WA, IT and doe.
    and not (base.is_name and length(base.lemma) = 2)
    and not (
        candidates.pos = 'n'
        and form in ('his', 'its', 'does', 'has', 'yes', 'goes', 'besides', 'sometimes')
    );
