-- Store the closure, and the subset from which the basic types are computed.
insert into lexicon.main.hypernym_closure
select synset_id, ancestor_id, distance
from staged_closure;

insert into lexicon.main.noun_branches
with leaves as (
    select synset_id, min(parent_id) as parent_id
    from parents
    anti join ancestor_paths using (synset_id)
    group by synset_id
    having count(*) = 1
)

select synset_id, if(ends_with(parent_id, '-n'), parent_id, synset_id) as branch_id
from staged_synsets
left join leaves using (synset_id)
where pos = 'n'
order by synset_id;

insert into lexicon.main.branch_closure
with branch_paths as (
    select synset_id, ancestor_id, distance
    from staged_closure
    where synset_id in (select branch_id from lexicon.main.noun_branches)
),

depths as (
    select synset_id as ancestor_id, count(*) - 1 as n_ancestors
    from branch_paths
    group by synset_id
)

select synset_id, ancestor_id, distance, n_ancestors
from branch_paths
inner join depths using (ancestor_id);
