-- The candidate senses of each word of a gloss, and the evidence for each from the paper's methods.
-- The feature names are the keys of weights.tsv.
create or replace temp table candidates as
select
    row_number() over (
        order by synset_id, position, lemma_candidates.pos, lemma_candidates.lemma, sense_number
    ) - 1 as "row",
    synset_id,
    concepts.concept as glossed,
    inventory.concept,
    position,
    lemma_candidates.width,
    lemma_candidates.lemma,
    lemma_candidates.pos,
    is_preferred,
    coalesce(
        fixed_lemmas.lemma || fixed_lemmas.pos = lemma_candidates.lemma || lemma_candidates.pos,
        is_preferred
    ) as is_eligible,
    sense_key,
    sense_number,
    n_senses,
    tag_count,
    n_tagged,
    is_name and word = form as is_lowercase_name,
    hash_stems(lemma_candidates.lemma)[1] as lemma_term,
    is_comment or clause > 1 as is_comment,
    head = 0 and not is_comment as is_genus,
    tag,
    dep,
    head
from lemma_candidates
inner join inventory using (lemma, pos)
inner join concepts using (synset_id)
inner join words using (synset_id, position)
left join fixed_lemmas using (synset_id, position);

-- The neighbours of each word: its head, its dependents and the adjacent words.
create or replace temp table neighbours as
with edges as (
    select synset_id, position, head as other_position, dep from words
    union
    select synset_id, head as position, position as other_position, dep from words
    union
    select
        synset_id, position, unnest([position - 1, position + 1]) as other_position, 'next' as dep
    from words
)

select
    edges.synset_id,
    edges.position,
    other_position,
    bool_or(edges.dep = 'conj') as is_parallel,
    min(lemma) as neighbour_lemma,
    min(hash_stems(lemma)[1]) as term
from edges
inner join words on edges.synset_id = words.synset_id and edges.other_position = words.position
group by edges.synset_id, edges.position, other_position;

create or replace temp table evidence as
with upward_pointers as (
    select concept, target from pointers
    where relation not like '%hyponym' and relation not like '%member'
),

-- Two senses are related if they share a synset, one points to the other, or both point to a third.
reachable as materialized (
    select
        "row", glossed, synset_id, position, is_comment, is_preferred, concept as target, 0 as steps
    from candidates
    union all
    select "row", glossed, synset_id, position, is_comment, is_preferred, target, 1 as steps
    from candidates
    inner join upward_pointers using (concept)
),

related_senses as materialized (
    select
        candidate."row",
        candidate.synset_id,
        candidate.position,
        partner.position as other_position,
        bool_or(candidate.is_comment != partner.is_comment) as across_comment,
        min(candidate.steps + partner.steps) as steps
    from reachable as candidate
    inner join reachable as partner using (glossed, target)
    where candidate.position != partner.position and partner.is_preferred
    group by all
),

gloss_terms as (
    select concept as glossed, term, part, idf from terms
    semi join candidates on terms.concept = candidates.glossed
),

top_neighbourhood_terms as (
    select concept as glossed, term, weight from neighbourhood_terms
    semi join candidates on neighbourhood_terms.concept = candidates.glossed
    qualify row_number() over (partition by concept order by weight desc, term asc) <= 40
),

feature_values ("row", feature, value) as (
    select "row", if(distance = 1, 'hypernym', 'ancestor'), 1.0
    from candidates
    inner join
        ancestry
        on candidates.glossed = ancestry.concept and candidates.concept = ancestry.target
    union all
    select "row", 'parallelism', 1 / (1 + min(steps))
    from related_senses
    inner join neighbours using (synset_id, position, other_position)
    where is_parallel
    group by "row"
    union all
    select "row", 'comments', 1 / (1 + min(steps)) from related_senses
    where across_comment
    group by "row"
    union all
    select "row", 'akin_word', 1 / (1 + min(steps)) from related_senses
    group by "row"
    union all
    select "row", if(part = 'example', 'examples', 'bond_in_gloss'), max(idf) / 5
    from candidates
    inner join neighbours using (synset_id, position)
    inner join terms using (concept, term)
    where term != lemma_term and part != 'lemma'
    group by "row", part
    union all
    select distinct
        "row", if(relation in ('derivation', 'pertainym'), 'collocations', 'pointer'), 1.0
    from candidates
    inner join
        pointers
        on candidates.glossed = pointers.concept and candidates.concept = pointers.target
    where not ends_with(relation, 'hypernym')
    union all
    select distinct "row", 'two_pointers', 1.0
    from reachable
    inner join upward_pointers
        on reachable.glossed = upward_pointers.concept and reachable.target = upward_pointers.target
    where steps = 1
    union all
    select distinct "row", 'pointer_chain', 1.0
    from candidates
    inner join upward_pointers as first_hop on candidates.glossed = first_hop.concept
    inner join upward_pointers as second_hop
        on first_hop.target = second_hop.concept and candidates.concept = second_hop.target
    union all
    select "row", gloss_terms.part || '_in_' || terms.part, sqrt(sum(terms.idf) / 5)
    from candidates
    inner join gloss_terms using (glossed)
    inner join terms using (concept, term)
    where term != lemma_term and terms.idf > 2.5
    group by "row", gloss_terms.part, terms.part
    union all
    select "row", 'density', sqrt(sum(idf * weight) / 5)
    from candidates
    inner join gloss_terms using (glossed)
    inner join neighbourhood_terms using (concept, term)
    where term != lemma_term
    group by "row"
    union all
    select
        "row",
        'wide_density',
        sqrt(sum(top_neighbourhood_terms.weight * neighbourhood_terms.weight)) * 3
    from candidates
    inner join top_neighbourhood_terms using (glossed)
    inner join neighbourhood_terms using (concept, term)
    where term != lemma_term
    group by "row"
    union all
    select "row", 'counts', ln(1 + sum(n))
    from candidates
    inner join neighbours using (synset_id, position)
    inner join cooccurrences using (concept, term)
    group by "row"
    union all
    select
        "row",
        unnest(['defining_uses', 'defining_uses_in_file']),
        unnest(
            [ln(1 + sum(n)), ln(1 + sum(n * (defining_uses.lexname = concepts.lexname)::integer))]
        )
    from candidates
    inner join defining_uses using (lemma, concept)
    inner join concepts on candidates.glossed = concepts.concept
    group by "row"
    union all
    select "row", 'defining_bonds', ln(1 + sum(n))
    from candidates
    inner join neighbours using (synset_id, position)
    inner join defining_cooccurrences using (lemma, concept, term)
    where term != lemma_term
    group by "row"
    union all
    select
        "row",
        unnest([
            'itself', 'same_file', 'first_sense', 'log_rank', 'log_tags', 'log_share', 'log_senses',
            'tagged', 'stray_name'
        ]),
        unnest([
            (glossed = candidates.concept)::double,
            (sense_concept.lexname = gloss_concept.lexname and sense_concept.pos = 'v')::double,
            (sense_number = 1)::double,
            ln(sense_number),
            ln(1 + tag_count),
            ln((tag_count + 0.5) / (n_tagged + 0.5 * n_senses)),
            ln(n_senses),
            is_preferred::double,
            is_lowercase_name::double
        ])
    from candidates
    inner join concepts as sense_concept on candidates.concept = sense_concept.concept
    inner join concepts as gloss_concept on candidates.glossed = gloss_concept.concept
)

select "row", feature, value::float as value
from feature_values
where value != 0;
