-- Replace the English senses with those in the table `entries`.
-- They have no sense keys, so each gets the synthetic key lemma%synset_id.
delete from staged_senses;

delete from staged_inflections;

delete from lexicon.main.relations
where source_lemma is not null;

insert into staged_senses
with merged_senses as (
    select lemma, synset_id, max(written_form) as written_form, min(line_number) as line_number
    from entries
    semi join staged_synsets using (synset_id)
    where lemma != ''
    group by lemma, synset_id
)

select
    lemma || '%' || synset_id as sense_key,
    lemma,
    written_form,
    right(synset_id, 1) as pos,
    synset_id,
    row_number() over (partition by lemma, pos order by line_number, synset_id) as sense_number,
    null as tag_count,
    written_form[1] != lower(written_form[1]) as is_capitalised
from merged_senses;

select error('it has no noun of WordNet 3.0. Expected lines like 02084071-n<TAB>lemma<TAB>chien.')
where not exists (
    select 1 from staged_senses
    where pos = 'n'
);

insert into anchorable_senses
select sense_key, synset_id
from staged_senses
where
    pos = 'n' and sense_key in (
        select anchor from anchor_edits
        union
        select anchor from staged_anchors
    );
