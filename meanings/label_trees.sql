-- The position of each labelled sense in its tree. A sense in or below a cycle has no row.
-- The trees are walked before any join, so that a sense that a wordnet lacks breaks no path.
create or replace temp table tree_positions as
with recursive trees as (
    select sense_key, 0 as depth, sense_key as strong_root_key
    from labelled_senses
    where parent_sense_key is null
    union all
    select
        child.sense_key,
        parent.depth + 1 as depth,
        case
            when child.link in ('metaphor', 'metonymy', 'conversion') then parent.strong_root_key
            else child.sense_key
        end as strong_root_key
    from labelled_senses as child
    inner join trees as parent on child.parent_sense_key = parent.sense_key
)

select * from trees;
