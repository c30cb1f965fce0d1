-- Evaluation of the table `tagged` against its `gold` keys, any of which counts as correct.
-- One row per set, and an overall row if there are several. Metrics are percentages.
-- f1 = 2 * correct / (instances + predictions).
-- A homonym has at least two meanings in the token's part of speech, excluding names. Its dominant
-- meaning, reported as `commonest`, has the largest sum of the wordnet's tag counts.
with word_senses as (
    select
        lemma,
        pos,
        sense_key,
        "cluster",
        sense_number,
        is_name,
        sum(tag_count) over (partition by lemma, pos, "cluster") as meaning_count
    from homonym_clusters
),

words as (
    select
        lemma,
        pos,
        min_by(sense_key, sense_number) as first_sense,
        min_by("cluster", (-meaning_count, sense_number)) as dominant_cluster,
        count(distinct "cluster") filter (where not is_name) > 1 as is_homonym
    from word_senses
    group by lemma, pos
),

gold_keys as (
    select item, unnest(string_split(gold, ' ')) as sense_key from tagged
),

gold_labels as (
    select
        item,
        list(sense_key) as gold_sense_keys,
        list("cluster") as clusters,
        min(lemma) as lemma,
        min(pos) as pos
    from gold_keys
    inner join word_senses using (sense_key)
    group by item
),

outcomes as (
    select
        "set",
        p_sense,
        tagged.sense_key is not null as is_predicted,
        list_contains(gold_sense_keys, tagged.sense_key) is true as is_correct,
        list_contains(gold_sense_keys, first_sense) is true as is_first,
        list_contains(clusters, "cluster") is true as is_meaning_correct,
        is_homonym,
        list_contains(clusters, dominant_cluster) as is_dominant
    from tagged
    left join gold_labels using (item)
    left join words on gold_labels.lemma = words.lemma and gold_labels.pos = words.pos
)

select
    coalesce("set", 'all') as "set",
    count(*) as n,
    round(200 * count_if(is_correct) / (count(*) + count_if(is_predicted)), 1) as f1,
    round(100 * avg(is_first::int), 1) as first_sense,
    round(100 * avg(is_correct::int) filter (where not is_first), 1) as not_first,
    round(100 * avg(p_sense), 1) as mean_p_sense,
    count(*) filter (where is_homonym) as n_homonyms,
    round(100 * avg(is_meaning_correct::int) filter (where is_homonym), 1) as meanings,
    round(100 * avg(is_meaning_correct::int) filter (where is_homonym and is_dominant), 1)
        as commonest,
    count(*) filter (where is_homonym and not is_dominant) as n_rarer,
    round(100 * avg(is_meaning_correct::int) filter (where is_homonym and not is_dominant), 1)
        as rarer
from outcomes
group by rollup (outcomes."set")
qualify outcomes."set" is not null or count(*) over () > 2
order by outcomes."set" nulls last;
