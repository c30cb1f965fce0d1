-- A word's senses grouped into meanings and entries. One row per sense of an English lexicon.
-- Two senses are one meaning if they are joined at `settings.link_threshold` or above. They are one
-- entry if they are one meaning, or joined at 0.5 or above.
-- Every pair in such a group is joined, so its lowest synset identifies the group.
-- In an overridden word, the senses with one label are one meaning, at any threshold. That meaning
-- is in the entry of its commonest sense.
create or replace view homonym_clusters as
with lowest_synsets as (
    select
        lemma,
        synset_b as synset_id,
        min(synset_a) filter (where joined_at >= link_threshold) as lowest_in_meaning,
        min(synset_a) as lowest_in_entry
    from sense_links
    cross join settings
    where joined_at >= least(link_threshold, 0.5)
    group by lemma, synset_b
),

familiarity as (
    select lemma, sense_key, is_known, share from sense_labels
),

grouped as (
    select
        *,
        coalesce('label ' || lower(override_label), lowest_in_meaning, synset_id) as meaning_id,
        first_value(sense_key) over meaning as "cluster",
        max_by(coalesce(lowest_in_entry, synset_id), (coalesce(share, 0), synset_id))
        filter (where override_label is not null) over meaning as overridden_entry
    from senses
    left join lowest_synsets using (lemma, synset_id)
    left join familiarity using (lemma, sense_key)
    left join overridden_senses using (lemma, synset_id)
    semi join metadata on key = 'lexicon_language' and value = 'eng'
    window meaning as (
        partition by lemma, meaning_id
        order by strpos('nvar', pos), sense_number, sense_key
        rows between unbounded preceding and unbounded following
    )
)

select
    lemma,
    pos,
    sense_key,
    synset_id,
    "cluster",
    sense_number,
    tag_count,
    is_name,
    first_value(sense_key) over (
        partition by lemma, coalesce(overridden_entry, lowest_in_entry, synset_id)
        order by strpos('nvar', pos), sense_number, sense_key
    ) as entry,
    is_known,
    override_label
from grouped
order by lemma, strpos('nvar', pos), sense_number, sense_key;

comment on view homonym_clusters is 'One row per sense, with its meaning and its entry.';
comment on column homonym_clusters."cluster" is
'A meaning, named by the key of its first sense. Nouns come before verbs, adjectives and adverbs.';
comment on column homonym_clusters.entry is
'A group of meanings that a dictionary puts under one headword, named like cluster.';
