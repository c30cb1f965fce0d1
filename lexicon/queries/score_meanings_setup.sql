-- Speeds up the measures of the meanings of all words, by evaluating `meaning_shares` once.
-- A temporary table shadows the view or table of its name, and has only what the measures read.
-- Four words in five have one sense. Hiding them from the views saves half of the time.
create temp table only_senses as
select
    lemma,
    any_value(pos) as pos,
    any_value(sense_key) as sense_key,
    any_value(synset_id) as synset_id,
    any_value(is_name) as is_name
from senses
group by lemma
having count(*) = 1;

create temp table senses as
select * from senses
anti join only_senses using (lemma);

create temp table meaning_shares as
select * exclude (origin, is_offensive, n_senses) from meaning_shares
where pos is not distinct from $pos;

create temp table word_balance as
select * from word_balance;

drop table temp.senses;

-- The only sense of a word is its only meaning.
insert into temp.meaning_shares by name
select
    lemma,
    $pos::varchar as pos,
    is_name,
    synset_id,
    sense_key as label_sense_key,
    label as override_label
from only_senses
left join sense_overrides using (lemma, synset_id)
where only_senses.pos = coalesce($pos, only_senses.pos) and (select applies from link_status);
