-- The probability that two senses of a lemma are one meaning. One row per row of sense_links.
-- Where an override regroups the two, its labels decide.
with regrouped_links as (
    select lemma, synset_a, synset_b, is_one_meaning from overridden_links
    where $lemma_filter and is_regrouped
)

select lemma, synset_a, synset_b, coalesce(is_one_meaning::double, relatedness) as relatedness
from sense_links
left join regrouped_links using (lemma, synset_a, synset_b)
where $lemma_filter;
