-- The senses of some words in each of $sources, from the rows of `moments`.
-- One row per source and sense that any of the sources has. The commonest meaning and sense
-- come first. `residual_square` is Σ (n - share · n_word)² over the source's texts.
with word_senses as (
    select lemma, sense_key, round(sum(n), 6) as total
    from moments
    group by lemma, sense_key
),

requested_sources as (
    select unnest($sources) as source, generate_subscripts($sources, 1) as source_number
),

words as (
    select
        source,
        lemma,
        round(sum(n), 6) as n_word,
        sum(n_product) as word_n_square,
        round(round(sum(n_texts), 6))::bigint as n_texts
    from moments
    group by source, lemma
),

sense_meanings as (
    select sense_key, pos, "cluster", synset_id from homonym_clusters
    where $lemma_filter
),

labels as (
    select "cluster", label from meanings
    where $lemma_filter
),

shares as (
    select
        lemma,
        source,
        source_number,
        sense_key,
        total,
        coalesce(n, 0) as n,
        coalesce(n_word, 0) as n_word,
        words.n_texts,
        coalesce(n, 0) / n_word as share,
        coalesce(n_square, 0) - 2 * share * coalesce(n_product, 0) + share * share * word_n_square
            as residual_square,
        word_n_square
    from word_senses
    cross join requested_sources
    left join words using (source, lemma)
    left join moments using (source, lemma, sense_key)
)

select shares.* exclude (source_number, total), sense_meanings.pos, "cluster", label, definition
from shares
left join sense_meanings using (sense_key)
left join labels using ("cluster")
left join synsets using (synset_id)
order by
    lemma asc,
    source_number asc,
    "cluster" is null asc,
    sum(total) over (partition by lemma, source, "cluster") desc,
    "cluster" asc,
    total desc,
    sense_key asc;
