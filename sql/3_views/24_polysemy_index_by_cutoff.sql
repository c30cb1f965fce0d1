-- π_N for every N (Utt & Padó 2011, section 3), independent of `settings.cutoff`.
-- One row per noun with a pair, and N from 0 to the last bin.
create or replace view polysemy_index_by_cutoff as
with spectra as materialized (
    select lemma, list(bin) as bins
    from variation_spectra
    group by lemma
),

cutoffs as (
    select unnest(generate_series(0, max(list_max(bins)))) as cutoff
    from spectra
)

select lemma, cutoff, len(list_filter(bins, lambda bin: bin <= cutoff)) / len(bins) as pi
from spectra
cross join cutoffs;

comment on view polysemy_index_by_cutoff is
'One row per noun with two types or more, and cutoff from 0 to the last bin.';
