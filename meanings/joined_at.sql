-- The highest link_threshold at which two senses are one meaning. One row per row of `links`,
-- except a pair of a proper name and another sense, which is never joined.
-- Each sense is attached to one sense that precedes it: its labelled parent, or else the most
-- related one. A pair's `joined_at` is the lowest strength on the path between its senses.
-- The strength of an edge is its relatedness, clipped to the range that the labels allow. So the
-- two thresholds give exactly the labelled meanings and entries, and an unlabelled sense, which
-- has one edge to labelled ones, never merges two of them.
with recursive candidate_edges as materialized (
    select
        lemma,
        derived_synset as synset_id,
        if(derived_synset = synset_a, synset_b, synset_a) as parent_id,
        link is not null as is_labelled,
        case
            when same_meaning then greatest(relatedness, $meaning_threshold)
            when same_entry
                then least(greatest(relatedness, $entry_threshold), $meaning_threshold - 0.01)
            when not same_entry then least(relatedness, $entry_threshold - 0.01)
            else relatedness
        end as strength
    from links
    where n_names != 1
),

edges as materialized (
    select
        lemma,
        synset_id,
        max_by(parent_id, (is_labelled, strength, parent_id)) as parent_id,
        max_by(strength, (is_labelled, strength)) as strength
    from candidate_edges
    group by lemma, synset_id
),

nodes as (
    select distinct lemma, unnest([synset_id, parent_id]) as synset_id, 1::double as strength
    from edges
),

ancestors as (
    select lemma, synset_id, synset_id as ancestor_id, strength from nodes
    union all
    select
        ancestors.lemma,
        ancestors.synset_id,
        edges.parent_id as ancestor_id,
        least(ancestors.strength, edges.strength) as strength
    from ancestors
    inner join edges on ancestors.lemma = edges.lemma and ancestors.ancestor_id = edges.synset_id
)

select
    lemma,
    a.synset_id as synset_a,
    b.synset_id as synset_b,
    round(max(least(a.strength, b.strength)), 4) as joined_at
from ancestors as a
inner join ancestors as b using (lemma, ancestor_id)
where a.synset_id < b.synset_id
group by lemma, synset_a, synset_b;
