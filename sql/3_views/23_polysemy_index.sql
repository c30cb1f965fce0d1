-- The polysemy index (Utt & Padó 2011, equation 1): the share of a noun's polysemous pairs.
-- One row per noun. With one type there is no pair, so π is 0/0, and NULL here.
create or replace view polysemy_index as
with nouns as (
    select lemma, count(distinct synset_id) as n_senses, count(distinct basic_type) as n_types
    from noun_senses
    group by lemma
),

pairs as (
    select lemma, count(*) as n_ambiguities, avg(is_polysemous::integer) as pi
    from variation_spectra
    group by lemma
)

select lemma, n_senses, n_types, coalesce(n_ambiguities, 0) as n_ambiguities, pi
from nouns
left join pairs using (lemma);

comment on view polysemy_index is 'One row per noun, with its polysemy index.';
comment on column polysemy_index.n_senses is 'The number of noun senses (distinct synsets).';
comment on column polysemy_index.n_ambiguities is 'The number of pairs of its types.';
comment on column polysemy_index.pi is
'The share of its pairs that are polysemous, from 0 to 1. NULL with fewer than two types.';
