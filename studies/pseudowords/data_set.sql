-- The tagged data set, with twenty words of context on each side of every instance. The item's
-- constituents are replaced by the item in the context too, since they would leak the label.
with masked_words as (
    select
        instances.instance,
        split_mentions.word_index + unnest(range(split_mentions.width)) as word_index,
        split_mentions.word_index as start
    from instances
    inner join split_mentions using (document_id)
    semi join instances as members
        on
            instances.condition = members.condition
            and instances.item = members.item
            and split_mentions.word = members.word
    where abs(split_mentions.word_index - instances.word_index) < 30
),

context_indices as (
    select
        instance,
        item,
        document_id,
        word_index as target_index,
        unnest(
            range(word_index - 20, word_index) || range(word_index + width, word_index + width + 20)
        ) as word_index
    from instances
),

contexts as (
    select
        instance,
        string_agg(if(start is null, form, item), ' ' order by word_index)
        filter (where word_index < target_index) as left_context,
        string_agg(if(start is null, form, item), ' ' order by word_index)
        filter (where word_index > target_index) as right_context
    from context_indices
    inner join words using (document_id, word_index)
    left join masked_words using (instance, word_index)
    where coalesce(start, word_index) = word_index
    group by instance
)

select
    condition,
    item as pseudoword,
    word as lemma,
    category,
    document_id,
    position,
    if(is_training, 'training', 'test') as split,
    coalesce(left_context, '') as left_context,
    coalesce(right_context, '') as right_context
from instances
left join contexts using (instance)
order by instance;
