-- `noun_classes` numbers the classes of the noun hierarchy by descending size. A class is a synset
-- with all its descendants. `ancestry` lists the classes of each synset of an ambiguous noun.
create or replace temp table noun_classes as
select
    ancestor_id as synset_id,
    count(*) as n_synsets,
    row_number() over (order by count(*) desc, ancestor_id asc)::integer as class
from hypernym_closure
where ends_with(ancestor_id, 'n')
group by ancestor_id
having count(*) > 1;

create or replace temp table ancestry as
with ambiguous as (
    select synset_id from senses
    where pos = 'n'
    qualify count(*) over (partition by lemma) > 1
)

select hypernym_closure.synset_id, list(class) as classes
from hypernym_closure
semi join ambiguous using (synset_id)
inner join noun_classes on hypernym_closure.ancestor_id = noun_classes.synset_id
group by hypernym_closure.synset_id;
