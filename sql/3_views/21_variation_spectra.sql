-- How systematic each of a noun's basic ambiguities is (Utt & Padó 2011, section 2.2).
-- One row per noun and pair. A pair's frequency counts nouns, multiword ones included. Pairs of
-- equal frequency share a bin, so a cutoff never separates them.
create or replace view variation_spectra as
with pairs as materialized (
    select lemma, type_a, type_b from lemma_ambiguities
),

binned as (
    select type_a, type_b, count(*) as frequency, dense_rank() over (order by count(*) desc) as bin
    from pairs
    group by type_a, type_b
)

select lemma, type_a, type_b, frequency, bin, bin <= (select cutoff from settings) as is_polysemous
from pairs
inner join binned using (type_a, type_b);

comment on view variation_spectra is
'One row per noun and pair of its basic types, with how systematic that pair is.';
comment on column variation_spectra.frequency is 'The number of nouns with both types.';
comment on column variation_spectra.bin is
'Dense rank by descending frequency: 1 is the most frequent.';
comment on column variation_spectra.is_polysemous is 'Whether the bin is at most settings.cutoff.';
