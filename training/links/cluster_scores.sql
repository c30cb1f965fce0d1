-- How well the clusters of the table `held_out` agree with the labels, at a threshold.
-- Pair F1 is over the pairs that people keep apart, without names, and each word weighs one.
-- B-cubed F1 is over senses, and stands beside what one cluster per word would get.
with pairs as (
    select
        gold,
        gold_pos as pos,
        lemma,
        synset_a,
        synset_b,
        same,
        joined_at >= $threshold as joined,
        1 / count(*) over (partition by gold, lemma, gold_pos) as weight
    from held_out
    where n_names = 0
),

by_pairs as (
    select
        gold,
        pos,
        count(distinct lemma) as n_words,
        sum(weight * (not same and not joined)::integer) as true_positives,
        true_positives / sum(weight * (not joined)::integer) as pair_precision,
        true_positives / sum(weight * (not same)::integer) as pair_recall,
        2 * true_positives / sum(weight * ((not same)::integer + (not joined)::integer)) as pair_f1
    from pairs
    group by gold, pos
),

endpoints as (
    select *, unnest([synset_a, synset_b]) as synset_id from pairs
),

-- Each sense is in its own cluster, which the pairs leave out.
by_senses as (
    select
        gold,
        pos,
        (1 + count_if(same and joined)) / (1 + count_if(joined)) as "precision",
        (1 + count_if(same and joined)) / (1 + count_if(same)) as recall,
        (1 + count_if(same)) / (1 + count(*)) as precision_of_one
    from endpoints
    group by gold, pos, lemma, synset_id
),

b_cubed as (
    select
        gold,
        pos,
        2 / (1 / avg("precision") + 1 / avg(recall)) as b_cubed_clusters,
        2 / (1 / avg(precision_of_one) + 1) as b_cubed_one_per_word
    from by_senses
    group by gold, pos
)

select by_pairs.* exclude (true_positives), b_cubed_clusters, b_cubed_one_per_word
from by_pairs
inner join b_cubed
    on by_pairs.gold = b_cubed.gold and by_pairs.pos is not distinct from b_cubed.pos;
