-- Resolve `gold_glosses` and `gold_tags` by sense key. A tag is kept if its word has that sense.
create temp table gold_forms as
select synset_id, any_value(pos) as gloss_pos, any_value(forms) as forms
from gold_glosses
inner join senses on gold_glosses.glossed_key = senses.sense_key
where list_contains(getvariable('parts_of_speech'), pos)
group by synset_id;

create temp table gold as
with keys as (
    select glossed_key, position, width, spelled(lemma) as lemma, unnest(sense_keys) as sense_key
    from gold_tags
),

resolved as (
    select glossed.synset_id, position, width, keys.lemma, concept
    from keys
    inner join senses as glossed on keys.glossed_key = glossed.sense_key
    inner join senses as tagged_sense on keys.sense_key = tagged_sense.sense_key
    inner join concepts on tagged_sense.synset_id = concepts.synset_id
)

select
    synset_id,
    position,
    min(width) as width,
    lemma,
    min(pos) as pos,
    min(n_senses) as n_senses,
    list(concept) as concepts
from resolved
inner join inventory using (lemma, concept)
semi join gold_forms using (synset_id)
group by synset_id, position, lemma;

-- The scored tokens have two or more senses. Each belongs to two groups: that of the part of speech
-- of its gloss, and 'all'.
create temp table scored_tokens as
with grouped_tokens as (
    select synset_id, position, lemma, concepts, unnest([gloss_pos, 'all']) as pos_group
    from gold
    inner join gold_forms using (synset_id)
    where n_senses > 1
)

select
    *,
    list_position(['n', 'v', 'a', 'r', 'all'], pos_group) as group_order,
    count(*) over (partition by pos_group) as n_tokens
from grouped_tokens;
