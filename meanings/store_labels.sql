-- Store the labels of the senses that this wordnet has.
select error('The label of ' || sense_key || ' has a missing parent, or is in or below a cycle.')
from labelled_senses
anti join tree_positions using (sense_key);

insert into lexicon.main.sense_labels by name
select lemma, labelled_senses.* replace (share / 100 as share), depth, strong_root_key
from labelled_senses
inner join tree_positions using (sense_key)
inner join lexicon.main.senses using (sense_key)
order by lemma, sense_key;

-- A description moves from the head of its meaning to the commonest sense that this wordnet has.
insert into lexicon.main.meaning_labels by name
with descriptions as (
    select split_part(sense_key, '%', 1) as lemma, meaning, labelled_meanings.* exclude (sense_key)
    from labelled_meanings
    inner join labelled_senses using (sense_key)
),

commonest_senses as (
    select
        lemma,
        meaning,
        max_by(sense_key, (share, -depth, sense_key)) as sense_key,
        sum(share::decimal(4, 3))::double as share
    from lexicon.main.sense_labels
    semi join descriptions using (lemma)
    group by lemma, meaning
)

select
    lemma,
    sense_key,
    synset_id,
    share,
    label,
    string_split(associates, ', ') as associates,
    case when example_1 is not null then [example_1, example_2] end as examples
from descriptions
inner join commonest_senses using (lemma, meaning)
inner join lexicon.main.senses using (lemma, sense_key)
order by lemma, sense_key;

insert into lexicon.main.word_labels by name
select labelled_words.* replace (unlisted_share / 100 as unlisted_share)
from labelled_words
semi join lexicon.main.senses using (lemma)
order by lemma;

-- In `general`, a word keeps its corpus frequency, which is divided among its labelled senses.
-- People's estimates are less extreme than the labels, so an entry's share is proportional to its
-- labelled share to the power 0.7. Within an entry, the senses keep their proportions.
create or replace temp table labelled_counts as
with corpus_counts as (
    select sense_key, n from lexicon.main.sense_counts
    where source = 'general'
),

calibrated as (
    select
        lemma,
        sense_key,
        n::decimal(18, 2) as n,
        share * nullif(sum(share::decimal(4, 3)) over (partition by lemma, entry), 0) ^ (0.7 - 1)
            as weight
    from lexicon.main.sense_labels
    left join corpus_counts using (sense_key)
)

select sense_key, round(sum(n) over word * weight / sum(weight::decimal(9, 8)) over word, 4) as n
from calibrated
window word as (partition by lemma);

delete from lexicon.main.sense_counts
where source = 'general' and sense_key in (select labelled_counts.sense_key from labelled_counts);

insert into lexicon.main.sense_counts
select 'general' as source, sense_key, n
from labelled_counts
where n > 0
order by sense_key;
