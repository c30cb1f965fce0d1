-- The basic ambiguities of the lexicon (Utt & Padó 2011, section 2.2). One row per attested pair.
-- Frequency favours large types; `pmi` and the shares correct for their size.
create or replace view ambiguities as
with pairs as (
    select distinct type_a, type_b, frequency, bin, is_polysemous
    from variation_spectra
),

types as materialized (
    select lemma, basic_type from lemma_types
),

sizes as (
    select basic_type, count(*) as n_lemmas
    from types
    group by basic_type
)

select
    pairs.*,
    log2(frequency * (select count(distinct lemma) from types) / (a.n_lemmas * b.n_lemmas)) as pmi,
    frequency / a.n_lemmas as share_of_a,
    frequency / b.n_lemmas as share_of_b
from pairs
inner join sizes as a on pairs.type_a = a.basic_type
inner join sizes as b on pairs.type_b = b.basic_type;

comment on view ambiguities is 'One row per pair of basic types that some noun has.';
comment on column ambiguities.pmi is
'Pointwise mutual information of the two types over all nouns with a type, in bits.';
comment on column ambiguities.share_of_a is 'The share of nouns with type_a that have type_b too.';
comment on column ambiguities.share_of_b is 'The share of nouns with type_b that have type_a too.';
