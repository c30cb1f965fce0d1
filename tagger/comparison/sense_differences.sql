-- How each word's senses differ between the sources $a and $b, from the rows of `moments`.
-- One row per sense that either source has, of each word with at least $min_count uses in both.
-- `divergence` is the word's Jensen-Shannon divergence in bits (Lin 1991), from 0 to 1:
--     JSD = ½ Σ a log₂(a / m) + ½ Σ b log₂(b / m), where m = (a + b) / 2
-- and a and b are a sense's shares. Sums are rounded, since their order varies between runs.
with moments_a as (
    select * exclude (source) from moments
    where source = $a
),

moments_b as (
    select * exclude (source) from moments
    where source = $b
),

paired_senses as (
    select
        lemma,
        sense_key,
        coalesce(a.n, 0) as sense_n_a,
        coalesce(b.n, 0) as sense_n_b,
        coalesce(a.n_square, 0) as n_square_a,
        coalesce(b.n_square, 0) as n_square_b,
        coalesce(a.n_product, 0) as n_product_a,
        coalesce(b.n_product, 0) as n_product_b,
        coalesce(a.weighted, 0) as sense_weighted_a,
        coalesce(b.weighted, 0) as sense_weighted_b,
        coalesce(a.weighted_square, 0) as weighted_square_a,
        coalesce(b.weighted_square, 0) as weighted_square_b,
        coalesce(a.weighted_product, 0) as weighted_product_a,
        coalesce(b.weighted_product, 0) as weighted_product_b,
        a.n_texts as sense_texts_a,
        b.n_texts as sense_texts_b
    from moments_a as a
    full join moments_b as b using (lemma, sense_key)
),

words as (
    select
        lemma,
        round(sum(sense_n_a), 6) as n_a,
        round(sum(sense_n_b), 6) as n_b,
        sum(n_product_a) as word_n_square_a,
        sum(n_product_b) as word_n_square_b,
        sum(sense_weighted_a) as weighted_a,
        sum(sense_weighted_b) as weighted_b,
        sum(weighted_product_a) as word_weighted_square_a,
        sum(weighted_product_b) as word_weighted_square_b,
        round(round(sum(sense_texts_a), 6))::bigint as n_texts_a,
        round(round(sum(sense_texts_b), 6))::bigint as n_texts_b
    from paired_senses
    group by lemma
    having n_a > 0 and n_b > 0 and round(least(n_a, n_b)) >= $min_count
),

shares as (
    select *, round(sense_n_a / n_a, 10) as share_a, round(sense_n_b / n_b, 10) as share_b
    from paired_senses
    inner join words using (lemma)
),

terms as (
    select
        *,
        case when share_a > 0 then share_a * log2(2 * share_a / (share_a + share_b)) else 0 end
        + case when share_b > 0 then share_b * log2(2 * share_b / (share_a + share_b)) else 0 end
            as term
    from shares
)

select
    * exclude (term, sense_texts_a, sense_texts_b),
    greatest(0, round(sum(term) over (partition by lemma) / 2, 8)) as divergence
from terms;
