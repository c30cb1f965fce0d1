-- The pairs of types that violate one type per discourse (Utt & Padó 2011, Table 7).
-- One row per pair. A noun with three types in one text counts once for each of its three pairs.
create or replace view discourse_breaks as
with by_noun as (
    select type_a, type_b, frequency, bin, lemma, count(*) as n_texts
    from lemma_discourses
    inner join variation_spectra using (lemma)
    where not one_type and list_has_all(types_used, [type_a, type_b])
    group by type_a, type_b, frequency, bin, lemma
)

select
    type_a,
    type_b,
    sum(n_texts)::bigint as n_breaks,
    frequency,
    bin,
    min_by(lemma, (-n_texts, lemma), 5) as examples
from by_noun
group by type_a, type_b, frequency, bin;

comment on view discourse_breaks is
'One row per pair of basic types that some noun takes within one text.';
comment on column discourse_breaks.n_breaks is 'The number of noun-text pairs with both types.';
comment on column discourse_breaks.examples is 'The five nouns that do so in the most texts.';
