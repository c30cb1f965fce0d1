-- Compute the transitive closure of the table `parents`.
-- 80% of synsets are leaves, so the traversal starts only from inner nodes.
create temp table inner_nodes as
select distinct parent_id as synset_id from parents;

-- A synset that is too deep, or unreachable from any root, indicates an error. A full traversal
-- could then be arbitrarily slow, so only the first such synset and its ancestors are traversed.
create temp table start_nodes as
with recursive inner_edges as materialized (
    select synset_id, parent_id from parents semi join inner_nodes using (synset_id)
),

node_depths (synset_id, depth) as (
    select synset_id, 0 as depth from inner_nodes anti join inner_edges using (synset_id)
    union
    select inner_edges.synset_id, depth + 1
    from node_depths
    inner join inner_edges on node_depths.synset_id = inner_edges.parent_id
    where depth < 100
),

first_invalid_node as materialized (
    select synset_id
    from inner_nodes
    left join node_depths using (synset_id)
    group by synset_id
    having coalesce(max(depth), 100) = 100
    order by max(depth) nulls last, synset_id
    limit 1
),

invalid_node_ancestors (synset_id, distance) as (
    select synset_id, 0 as distance from first_invalid_node
    union
    select parent_id, distance + 1
    from invalid_node_ancestors
    inner join inner_edges using (synset_id)
    where distance < 100
)

select distinct synset_id from invalid_node_ancestors
union all
select synset_id from inner_nodes
where not exists (select 1 from first_invalid_node);

-- A path ends when it returns to its start node or reaches the depth limit.
create table ancestor_paths as
with recursive paths (synset_id, ancestor_id, distance) as (
    select synset_id, synset_id as ancestor_id, 0 as distance
    from start_nodes
    union
    select paths.synset_id, parents.parent_id, paths.distance + 1
    from paths
    inner join parents on paths.ancestor_id = parents.synset_id
    where paths.distance < 100 and (paths.distance = 0 or paths.synset_id != paths.ancestor_id)
)

select synset_id, ancestor_id, distance
from paths;

with cycle_nodes as (
    select distinct synset_id from ancestor_paths
    where distance > 0 and synset_id = ancestor_id
    order by synset_id
    limit 10
)

select error('there is a hypernym cycle through ' || string_agg(synset_id, ', ') || '.')
from cycle_nodes
having count(*) > 0;

select error('the hierarchy above ' || synset_id || ' exceeds the limit of 100 levels.')
from ancestor_paths
where distance = 100;

-- Only a synset with several parents can reach an ancestor twice, and needs aggregation.
create table staged_closure as
with multi_parent_nodes as (
    select synset_id from parents
    group by synset_id
    having count(*) > 1
),

shortest_paths as materialized (
    select synset_id as parent_id, ancestor_id, min(distance) + 1 as distance
    from ancestor_paths
    group by synset_id, ancestor_id
)

select synset_id, synset_id as ancestor_id, 0 as distance
from staged_synsets
union all
select synset_id, ancestor_id, distance
from parents
anti join multi_parent_nodes using (synset_id)
inner join shortest_paths using (parent_id)
union all
select synset_id, ancestor_id, min(distance) as distance
from parents
semi join multi_parent_nodes using (synset_id)
inner join shortest_paths using (parent_id)
group by synset_id, ancestor_id;

-- Anchors refer to these senses, even after those of another language replace them.
create table anchorable_senses as
select sense_key, synset_id
from staged_senses
where pos = 'n';
