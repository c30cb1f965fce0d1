-- The usage, patterns and noun links of each requested lemma that the wordnet has.
with lemma_patterns as (
    select
        lemma,
        string_agg(pattern, ', ' order by strength desc, pattern asc) as patterns,
        count(*) as n_patterns,
        count(*) filter (where is_concrete) as n_concrete_patterns
    from pattern_members
    inner join pattern_classes using (pattern, pos_b)
    where $lemma_filter and pos_b = 'n'
    group by lemma
),

-- Each link of a noun's trees is weighted by the uses of its derived sense.
metaphor_rates as (
    select lemma, round(weighted_avg(p_metaphor, 1 + coalesce(n, 0)), 3) as p_metaphor
    from sense_trees
    left join counts_in_force using (sense_key)
    where $lemma_filter and pos = 'n' and p_metaphor is not null
    group by lemma
),

rated_words as (
    select distinct lemma, source
    from ratings_in_force
    semi join senses using (lemma, sense_key)
    where $lemma_filter
),

usage_counts as (
    select * from lemma_usage
    where $lemma_filter
)

select
    usage_counts.*,
    coalesce(source, (select source_in_force.count_source from source_in_force))
        as frequency_source,
    lemma in (select homographs.lemma from homographs) as has_homograph,
    patterns,
    coalesce(n_patterns, 0) as n_patterns,
    coalesce(n_concrete_patterns, 0) as n_concrete_patterns,
    p_metaphor,
    unlisted_meaning,
    lemma in (select sense_overrides.lemma from sense_overrides) as is_overridden
from usage_counts
left join lemma_patterns using (lemma)
left join metaphor_rates using (lemma)
left join rated_words using (lemma)
left join word_labels using (lemma);
