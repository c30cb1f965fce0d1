-- Generate the ambiguous items of every condition, and their instances, from `mentions`.
-- Two thirds of the documents are the training set, and all frequencies are counted on it.
create temp macro hash_to_uniform(text) as
(('0x' || md5(getvariable('seed') || ' ' || text)[:13])::bigint + 0.5) / pow(2, 52);

create temp table split_mentions as
with splits as (
    select
        document_id,
        row_number() over (order by hash_to_uniform(document_id)) % 3 != 0 as is_training
    from words
    group by document_id
)

select *, if(len(categories) = 1, categories[1], null) as category
from mentions
inner join splits using (document_id);

create temp table constituents as
with word_frequencies as (
    select word, category, count(*) as frequency
    from split_mentions
    where is_training and category is not null
    group by word, category
    having count(*) >= 5
)

select *, frequency / avg(frequency) over () between 0.5 and 1.5 as is_mid_frequency
from word_frequencies;

-- The paper samples a pair of categories by its frequency as a real ambiguity, then two words of
-- those categories, and rejects duplicates. Taking the smallest keys -ln(u) / weight, with u
-- uniform on (0, 1), is equivalent.
create temp table pseudowords as
with real_pairs as (
    select categories[1] as category_a, categories[2] as category_b, count(*) as frequency
    from split_mentions
    where is_training and len(categories) = 2
    group by category_a, category_b
),

pools as (
    select
        unnest(if(is_mid_frequency, ['pessimistic', 'realistic'], ['realistic'])) as condition,
        word,
        category
    from constituents
),

candidates as (
    select
        a.condition,
        a.word as word_a,
        b.word as word_b,
        frequency / count(*) over (partition by a.condition, category_a, category_b) as weight
    from real_pairs
    inner join pools as a on real_pairs.category_a = a.category
    inner join pools as b on real_pairs.category_b = b.category and a.condition = b.condition
    union all
    select 'optimistic' as condition, a.word as word_a, b.word as word_b, 1 as weight
    from constituents as a
    inner join constituents as b on a.word < b.word
),

sampled_pairs as (
    select
        condition,
        min_by(
            [word_a, word_b],
            -ln(hash_to_uniform(condition || word_a || ' ' || word_b)) / weight,
            getvariable('pseudoword_count')
        ) as pairs
    from candidates
    group by condition
)

select condition, unnest(pairs) as pair
from sampled_pairs;

-- `label` is the class to predict: the word for a pseudoword, else the category.
create temp table instances as
with members as (
    select condition, array_to_string(pair, '+') as item, unnest(pair) as word
    from pseudowords
),

all_instances as (
    select condition, item, split_mentions.word as label, split_mentions.*
    from members
    inner join split_mentions using (word)
    union all
    select 'abbreviations' as condition, short as item, category as label, split_mentions.*
    from abbreviation_mentions
    inner join split_mentions using (document_id, word_index)
    where category is not null
    union all
    select 'real' as condition, word as item, tagged_category as label, split_mentions.*
    from split_mentions
    where len(categories) = 2 and tagged_category is not null
),

-- An item needs exactly two labels, both of which occur in the training set.
usable_items as (
    select condition, item
    from all_instances
    group by condition, item
    having count(distinct label) = 2 and count(distinct label) filter (where is_training) = 2
)

select
    row_number() over (order by condition, item, document_id, word_index) as instance,
    condition,
    item,
    label,
    word,
    coalesce(category, tagged_category) as category,
    document_id,
    position,
    word_index,
    width,
    is_training
from all_instances
semi join usable_items using (condition, item);
