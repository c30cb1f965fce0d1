-- The features of each instance: the number of unambiguous words of each category in each window.
-- The constituents of its item count as ambiguous, so they are masked.
with masked_words as (
    select distinct condition, item, word from instances
),

nearby_mentions as (
    select
        instance,
        condition,
        item,
        split_mentions.word,
        split_mentions.category,
        abs(split_mentions.word_index - instances.word_index) as distance
    from instances
    inner join split_mentions using (document_id)
    where
        split_mentions.category is not null
        and abs(split_mentions.word_index - instances.word_index) <= 300
)

select
    instance,
    dense_rank() over (order by category) - 1 as feature,
    count_if(distance <= 10)::smallint as "10",
    count_if(distance <= 20)::smallint as "20",
    count_if(distance <= 40)::smallint as "40",
    count(*)::smallint as "300"
from nearby_mentions
anti join masked_words using (condition, item, word)
group by instance, category;
