-- The senses of the words that have two or more. One row per lemma and synset.
-- A few wordnets give one sense two keys, and the lower one stands for it.
create or replace temp table ambiguous_senses as
with ambiguous as (
    select lemma
    from senses
    group by lemma
    having min(synset_id) != max(synset_id)
)

select
    lemma,
    synset_id,
    pos,
    min(sense_key) as sense_key,
    1000 * strpos('nvar', pos) + min(sense_number) as word_position,  -- nouns come first
    bool_and(is_name) as is_name,
    coalesce(sum(tag_count), 0) as tag_count
from senses
semi join ambiguous using (lemma)
group by lemma, synset_id, pos;

select error(lemma || ' exceeds the limit of 400 senses in all parts of speech.')
from ambiguous_senses
group by lemma
having count(*) > 400;
