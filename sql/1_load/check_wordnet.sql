-- Validate the staged wordnet, whose tables have no constraints. A defect that would change the
-- basic types is an error. Any other is repaired, and adds a row to `load_warnings`.
select error('it has no nouns.')
where not exists (
    select 1 from staged_senses
    where pos = 'n'
);

select error(lemma || ' exceeds the limit of 200 senses as a noun.')
from staged_senses
where pos = 'n'
group by lemma
having count(*) > 200;

create temp table duplicate_synsets as
select synset_id, min(rowid) as first_row
from staged_synsets
group by synset_id
having count(*) > 1;

select error('the synset ' || synset_id || ' is defined twice.')
from duplicate_synsets
where ends_with(synset_id, '-n');

insert into load_warnings
select format_warning('synsets are defined twice, and only the first is kept', synset_id)
from duplicate_synsets
having count(*) > 0;

delete from staged_synsets
using duplicate_synsets
where staged_synsets.synset_id = duplicate_synsets.synset_id and staged_synsets.rowid > first_row;

create temp table duplicate_keys as
select sense_key, min_by(synset_id, (sense_number, synset_id)) as first_synset
from staged_senses
where
    sense_key in (
        select other.sense_key from staged_senses as other
        group by other.sense_key
        having count(*) > 1
    )
group by sense_key;

insert into load_warnings
select format_warning('sense keys are used twice, and later senses get synthetic keys', sense_key)
from duplicate_keys
having count(*) > 0;

delete from staged_senses
where
    sense_key in (select duplicate_keys.sense_key from duplicate_keys)
    and rowid not in (
        select min(other.rowid) from staged_senses as other
        semi join duplicate_keys using (sense_key)
        group by other.sense_key, other.synset_id
    );

update staged_senses
set sense_key = lemma || '%' || synset_id
from duplicate_keys
where staged_senses.sense_key = duplicate_keys.sense_key and synset_id != first_synset;

create temp table dangling_pointers as
select staged_relations.rowid as row_id, source_id, relation, target_id
from staged_relations
anti join staged_synsets on staged_relations.target_id = staged_synsets.synset_id;

select error(source_id || ' has a dangling ' || relation || ' pointer to ' || target_id || '.')
from dangling_pointers
where ends_with(relation, 'hypernym') and ends_with(source_id, '-n');

insert into load_warnings
select format_warning('pointers are dangling, and are skipped', source_id || ' to ' || target_id)
from dangling_pointers
having count(*) > 0;

delete from staged_relations
where rowid in (select row_id from dangling_pointers);

create table parents as
select distinct
    source_id as synset_id, target_id as parent_id, inferred.source_id is null as is_explicit
from staged_relations
left join inferred_hypernyms as inferred using (source_id, target_id)
where relation in ('hypernym', 'instance_hypernym');
