-- The counts of each sense, with the sums over texts that give their variance.
-- One row per source and sense. Summed over a word's senses, `n_product` is Σ n_word².
-- The test weights each use by 1 / (1 + ρ (n_word - 1)), the inverse of its text's design effect
-- at an intraclass correlation ρ of 1/2. So a text that repeats a word counts as at most two uses.
with weighted_counts as (
    select source, lemma, sense_key, n, n_word, 2 / (1 + n_word) as weight
    from text_counts
    where $source_filter and $lemma_filter
)

select
    source,
    lemma,
    sense_key,
    sum(n) as n,
    sum(n * n) as n_square,
    sum(n * n_word) as n_product,
    sum(weight * n) as weighted,
    sum(weight * weight * n * n) as weighted_square,
    sum(weight * weight * n * n_word) as weighted_product,
    -- A text with a fraction of a use counts as that fraction of a text.
    sum(n / greatest(n_word, 1)) as n_texts
from weighted_counts
where n > 0
group by source, lemma, sense_key;
