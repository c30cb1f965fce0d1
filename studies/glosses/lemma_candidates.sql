-- The content words of the table `parsed`, including collocations, and their candidate lemmas.
-- `fixed_lemmas` sets the lemma of the tokens that come from a gold standard.
create or replace temp table words as
select
    *,
    lower(word) as form,
    case
        when dep in ('aux', 'auxpass') then null
        when tag = 'CD' then 'a'
        when tag in ('RP', 'RB', 'RBR', 'RBS') then 'r'
        when tag[1] = 'J' then 'a'
        when tag[1] in ('N', 'V') then lower(tag[1])
    end as tagged_pos
from parsed;

-- The candidate lemmas of each form, from the lemmatizer.
create or replace temp table base_forms as
with forms as (
    select distinct form from words
),

possible_lemmas as (
    select form, unnest(['n', 'v', 'a', 'r']) as pos, form as lemma from forms
    union
    select form, pos, lemma
    from get_lemma_candidates('forms')
)

select form, pos, lemma
from possible_lemmas
semi join inventory using (lemma, pos);

-- A collocation is a lemma of up to five tokens, of which a noun's last or a verb's first may be
-- inflected. It must be one phrase; a verb's particle must not be a preposition with an object.
create or replace temp table collocations as
with windows as (
    select
        *,
        list(form) over lookahead as forms,
        list(lemma) over lookahead as lemmas,
        list(tagged_pos) over lookahead as pos_tags,
        list(head) over lookahead as heads,
        list(dep) over lookahead as deps,
        list(position) over lookahead as positions
    from words
    window
        lookahead as (
            partition by synset_id, clause
            order by position rows between current row and 5 following
        )
),

spans as (
    select *, unnest(range(2, least(len(forms), 5) + 1)) as width from windows
),

span_lemmas as (
    select
        synset_id, position, width, pos_tags, deps, heads, positions,
        replace(
            replace(
                unnest([
                    array_to_string(forms[:width], '_'),
                    array_to_string(forms[:width - 1] || [lemmas[width]], '_'),
                    array_to_string([lemma] || forms[2:width], '_')
                ]),
                '_-_', '-'
            ),
            '_''s', '''s'
        ) as lemma
    from spans
    where positions[width] = position + width - 1
),

valid_spans as (
    select distinct span_lemmas.synset_id, position, width, lemma, inventory.pos, n_tagged
    from span_lemmas
    inner join inventory using (lemma)
    inner join concepts using (concept)
    where
        concepts.synset_id != span_lemmas.synset_id
        and case inventory.pos
            when
                'n'
                then
                    pos_tags[width] = 'n'
                    and pos_tags[1] is not null
                    and (pos_tags[1] != 'v' or deps[1] in ('amod', 'compound'))
            when
                'v'
                then
                    pos_tags[1] = 'v'
                    and deps[width] not in ('amod', 'compound', 'det', 'aux')
                    and (
                        deps[width] != 'prep'
                        or coalesce(heads[width + 1], 0) < position + width - 1
                    )
            else
                len(
                    list_filter(
                        heads[:width],
                        lambda head_index: head_index not between position and position + width - 1
                    )
                )
                = 1
                and deps[width] not in ('amod', 'compound', 'det')
        end
),

longest_spans as (
    select synset_id, position, width, lemma, pos
    from valid_spans
    qualify
        row_number()
            over (
                partition by synset_id, position
                order by width desc, n_tagged desc, pos asc, lemma asc
            )
        = 1
)

select synset_id, position, width, lemma, pos
from longest_spans
qualify
    position >= coalesce(
        max(position + width)
            over (
                partition by synset_id
                order by position rows between unbounded preceding and 1 preceding
            ),
        0
    );

-- `is_preferred` marks the one candidate that agrees best with the part-of-speech tagger.
create or replace temp table lemma_candidates as
with phrases as (
    select * from fixed_lemmas
    where width > 1
    union all
    select * from collocations
    where not exists (
        select 1 from fixed_lemmas
        where
            fixed_lemmas.synset_id = collocations.synset_id
            and fixed_lemmas.position < collocations.position + collocations.width
            and collocations.position < fixed_lemmas.position + fixed_lemmas.width
    )
),

covered_positions as (
    select synset_id, unnest(range(position, position + width)) as position from phrases
),

single_words as (
    select synset_id, position, base_forms.lemma, pos
    from words
    inner join base_forms using (form)
    anti join covered_positions using (synset_id, position)
    where
        (tagged_pos is not null or (tag in ('IN', 'FW', 'UH') and length(form) > 5))
        -- An -ing form that heads its phrase is always a verb.
        and not (
            pos != 'v' and tag = 'VBG' and dep not in ('amod', 'compound', 'pobj', 'dobj', 'nsubj')
        )
    union
    select synset_id, position, lemma, pos from fixed_lemmas
    where width = 1
)

select
    synset_id,
    position,
    1 as width,
    single_words.lemma,
    pos,
    row_number() over (
        partition by synset_id, position
        order by
            -- A participle before a noun is an adjective, if the wordnet has one.
            pos = 'a' and dep = 'amod' and single_words.lemma = form desc,
            pos = tagged_pos desc,
            single_words.lemma = words.lemma desc,
            single_words.lemma = form desc,
            pos asc,
            single_words.lemma asc
    ) = 1 as is_preferred
from single_words
inner join words using (synset_id, position)
union all
select synset_id, position, width, lemma, pos, true as is_preferred
from phrases;
