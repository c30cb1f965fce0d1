-- Whether a noun keeps one sense, and one basic type, within a text (Utt & Padó 2011, section 4.1).
-- One row per noun used twice or more in a fully tagged text.
-- Names are excluded, since their lemmas are placeholders. Only the first tag of a token counts,
-- and only if the wordnet has that sense.
-- The paper's sample keeps the nouns that show two senses or more across these rows. The paper
-- does not say so, but that rule gives its count of 7,520 exactly.
create or replace view lemma_discourses as
with occurrences as (
    select noun_senses.lemma, document_id, noun_senses.synset_id, basic_type
    from token_senses
    inner join noun_senses using (sense_key)
    inner join tokens using (document_id, position)
    inner join documents using (document_id)
    where tag_number = 1 and tokens.pos = 'n' and not tokens.is_name and is_fully_tagged
),

repeated as (
    select
        lemma,
        document_id,
        count(*) as n_tokens,
        min(synset_id) as first_synset,
        max(synset_id) as last_synset,
        list_sort(list_distinct(list(basic_type))) as types_used,
        count(basic_type) = count(*) as all_typed
    from occurrences
    group by lemma, document_id
    having count(*) > 1
)

select
    lemma,
    document_id,
    n_tokens,
    first_synset = last_synset as one_sense,
    case when len(types_used) > 1 then false when all_typed then true end as one_type,
    min(first_synset) over noun != max(last_synset) over noun as in_paper_sample,
    types_used
from repeated
window noun as (partition by lemma);

comment on view lemma_discourses is 'One row per noun used twice or more in a fully tagged text.';
comment on column lemma_discourses.n_tokens is 'The number of its tokens in the text.';
comment on column lemma_discourses.one_sense is 'Whether all those tokens have one sense.';
comment on column lemma_discourses.one_type is
'Whether they have one basic type. NULL if an untyped sense makes that undecidable.';
comment on column lemma_discourses.in_paper_sample is
'Whether the noun shows two senses or more across its rows, as in the paper''s sample.';
comment on column lemma_discourses.types_used is 'The basic types of those tokens.';
