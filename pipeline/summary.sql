-- The row counts and the settings for the build summary. One row.
with pairs as (
    select
        count(distinct lemma) as n_with_pi,
        count(distinct [type_a, type_b]) as n_pairs,
        count(distinct [type_a, type_b]) filter (where is_polysemous) as n_polysemous,
        coalesce(max(bin), 0) as n_bins
    from variation_spectra
),

nouns as (
    select
        count(distinct lemma) as n_nouns,
        count(*) as n_noun_senses,
        count(*) filter (where is_name) as n_names
    from senses
    where pos = 'n'
),

tagged_nouns as (
    select bool_or(synset_id is null) as has_unknown_tag
    from token_senses
    where contains(sense_key, '%1:')
    group by document_id, position
),

noun_tokens as (
    select
        count(*) as n_noun_tokens,
        count(*) filter (where has_unknown_tag) as n_unknown
    from tagged_nouns
)

select
    *,
    (
        select count(*) from synsets
        where pos = 'n'
    ) as n_noun_synsets,
    (select count(*) from noun_branches anti join synset_types using (synset_id)) as n_untyped,
    (select count(*) from basic_types) as n_types,
    (select count(*) from anchors) as n_anchors,
    (select count(*) from documents) as n_documents,
    (select count(*) from tokens) as n_tokens
from pairs
cross join nouns
cross join noun_tokens
cross join settings;
