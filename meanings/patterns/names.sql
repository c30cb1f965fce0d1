-- The name of each row of `selected_patterns`. Names are unique.
-- A shipped table identifies a synset by its ILI, or by its name in a wordnet without ILIs.
create or replace temp table class_synsets as
select class, n_synsets, synset_id, name, lexname, coalesce(ili, name) as class_key
from noun_classes
inner join synsets using (synset_id);

-- For each side of a pattern, the classes that contain most of its senses.
create or replace temp table covering_classes as
with sides as (
    select pattern_id, unnest(['a', 'b']) as side, unnest([synset_a, synset_b]) as synset_id
    from noun_pattern_pairs
),

memberships as (
    select pattern_id, side, unnest(classes) as class
    from sides
    inner join ancestry using (synset_id)
),

pair_counts as (
    select pattern_id, count(*) as n_pairs from noun_pattern_pairs
    group by pattern_id
)

select pattern_id, side, class, count(*) / n_pairs as coverage
from memberships
inner join pair_counts using (pattern_id)
group by pattern_id, side, class, n_pairs
having coverage >= 0.6;

create or replace temp table named_patterns as
with covering as materialized (
    select * from covering_classes
    inner join class_synsets using (class)
),

shipped_names as (
    select
        row_id,
        split_part(pattern, ' / ', 1) as name_a,
        split_part(pattern, ' / ', 2) as name_b,
        unnest([ili_a, class_a]) as key_a,
        unnest([ili_b, class_b]) as key_b
    from pattern_names
),

-- A shipped name fits any pattern that its two classes cover, so it still applies if another
-- wordnet selects a slightly wider or narrower class. Exact matches win, then the narrowest.
matches as (
    select distinct on (a.pattern_id)
        a.pattern_id,
        row_id,
        if(a.side = 'a', name_a || ' / ' || name_b, name_b || ' / ' || name_a) as shipped_name,
        list_sort([a.class, b.class]) = [class_a, class_b] as is_exact
    from shipped_names
    inner join covering as a on key_a = a.class_key
    inner join covering as b on key_b = b.class_key and a.pattern_id = b.pattern_id
    inner join selected_patterns on a.pattern_id = selected_patterns.pattern_id
    where a.side != b.side
    order by a.pattern_id asc, is_exact desc, a.n_synsets * b.n_synsets asc, row_id asc, a.side asc
),

unique_matches as (
    select distinct on (row_id) pattern_id, shipped_name from matches
    order by row_id asc, is_exact desc, pattern_id asc
),

-- Otherwise a side is named after the narrowest class that covers 75% of it and whose synset is
-- attested in the tag counts: `body part`, not `part`, but `plant`, not `tracheophyte`.
generated_names as (
    select
        pattern_id,
        max_by(name, class) filter (where side = 'a') as name_a,
        max_by(name, class) filter (where side = 'b') as name_b
    from covering
    inner join selected_patterns using (pattern_id)
    where
        class = if(side = 'a', class_a, class_b)
        or coverage >= 0.75 and synset_id in (
            select senses.synset_id from senses
            where tag_count > 0
        )
    group by pattern_id
),

preferred_names as (
    select
        pattern_id,
        shipped_name is not null as has_shipped_name,
        replace(split_part(name_a, '.n.', 1), '_', ' ') as word_a,
        replace(split_part(name_b, '.n.', 1), '_', ' ') as word_b,
        coalesce(shipped_name, word_a || ' / ' || nullif(word_b, word_a)) as preferred_name,
        row_number() over (
            partition by preferred_name order by has_shipped_name desc, pattern_id asc
        ) = 1 as is_first
    from generated_names
    left join unique_matches using (pattern_id)
)

select
    pattern_id,
    coalesce(case when is_first then preferred_name end, a.name || ' / ' || b.name) as pattern,
    has_shipped_name,
    a.synset_id as class_id_a,
    b.synset_id as class_id_b,
    strength
from selected_patterns
inner join preferred_names using (pattern_id)
inner join class_synsets as a on selected_patterns.class_a = a.class
inner join class_synsets as b on selected_patterns.class_b = b.class;
