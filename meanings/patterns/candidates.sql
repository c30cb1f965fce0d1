-- The candidate patterns, by descending strength: pairs of classes in which at least `$min_words`
-- nouns have linked senses. A shift within one class, such as from one quality to another, shows
-- no pattern. Phrases mostly repeat their last word, and synonyms each other, so only single words
-- count, and each synset once.
--   strength = (n - 2 * n_expected) / sqrt(min(size_a, size_b) + size_prior) * familiarities
-- n is the number of words, and n_expected that number if the classes were independent.
-- `$size_prior` keeps a tiny class from scoring too high.
with class_range as (
    select min(class) as largest, max(class) as smallest
    from noun_classes
    where
        n_synsets between $min_class_synsets
        and $max_class_share * (select max(root.n_synsets) from noun_classes as root)
),

synset_classes as materialized (
    select
        synset_id,
        row_number() over (order by synset_id) as synset,
        list_filter(classes, lambda class: class between largest and smallest) as classes
    from ancestry
    cross join class_range
),

shifts as materialized (
    select
        noun_shifts.rowid as shift,
        dense_rank() over (order by lemma) as word,
        source.synset as source,
        derived.synset as derived,
        source.classes as source_classes,
        derived.classes as derived_classes
    from noun_shifts
    inner join synset_classes as source on source_id = source.synset_id
    inner join synset_classes as derived on derived_id = derived.synset_id
    where joined_at >= $link_threshold and not contains(lemma, '_')
),

members as (
    select word, source as synset, unnest(source_classes) as class from shifts
    union all
    select word, derived as synset, unnest(derived_classes) as class from shifts
),

sizes as materialized (
    select class, least(count(distinct word), count(distinct synset)) as size
    from members
    group by class
    having size >= $min_words
),

class_pairs as (
    select
        shift,
        word,
        least(source_class, derived_class) as class_a,
        greatest(source_class, derived_class) as class_b,
        if(source_class = class_a, source, derived) as synset_a,
        if(source_class = class_a, derived, source) as synset_b
    from shifts
    cross join unnest(source_classes) as sources (source_class)
    cross join unnest(derived_classes) as deriveds (derived_class)
    where not list_has_any(source_classes, derived_classes)
),

frequent_pairs as (
    select
        class_a, class_b, list(shift) as shifts, list(word) as words,
        list(synset_a) as synsets_a, list(synset_b) as synsets_b
    from class_pairs
    group by class_a, class_b
    having count(*) >= $min_words
),

-- Between two levels of similar regularity, prefer the class whose synset is frequent.
class_statistics as (
    select
        class,
        size,
        (1 + ln(1 + coalesce(sum(tag_count), 0))) ^ $familiarity_exponent as familiarity
    from sizes
    inner join noun_classes using (class)
    left join senses using (synset_id)
    group by class, size
),

total as (
    select max(word) as n_all_words from shifts
),

scored_pairs as (
    select
        class_a,
        class_b,
        shifts,
        least(list_unique(words), list_unique(synsets_a), list_unique(synsets_b)) as n,
        a.size * b.size / n_all_words as n_expected,
        (n - 2 * n_expected) / sqrt(least(a.size, b.size) + $size_prior)
        * a.familiarity * b.familiarity as strength
    from frequent_pairs
    cross join total
    inner join class_statistics as a on frequent_pairs.class_a = a.class
    inner join class_statistics as b on frequent_pairs.class_b = b.class
)

select class_a, class_b, shifts, round(strength, 4) as strength
from scored_pairs
where n >= $min_words and strength >= $min_strength
order by strength desc, class_a asc, class_b asc;
