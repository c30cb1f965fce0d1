-- The index of all synsets, which does not depend on the requested glosses. Synsets and terms are
-- encoded as integers for speed.
create temp table concepts as
select
    row_number() over (order by synset_id)::integer as concept,
    synset_id,
    pos,
    lexname,
    lower(coalesce(definition, '')) as definition,
    lower(array_to_string(examples, ' ')) as examples
from synsets;

create temp table inventory as
select
    lemma,
    senses.pos,
    concept,
    min(sense_key) as sense_key,
    min(sense_number) as sense_number,
    coalesce(sum(tag_count), 0) as tag_count,
    bool_and(is_name) as is_name,
    count(*) over (partition by lemma, senses.pos) as n_senses,
    sum(coalesce(sum(tag_count), 0)) over (partition by lemma, senses.pos) as n_tagged
from senses
inner join concepts using (synset_id)
group by lemma, senses.pos, concept;

create temp table pointers as
select distinct source.concept, relation, target.concept as target
from relations
inner join concepts as source on relations.source_id = source.synset_id
inner join concepts as target on relations.target_id = target.synset_id;

-- Pointers of any relation, in both directions.
create temp table undirected_pointers as
select concept, target from pointers
union
select target as concept, concept as target from pointers;

create temp table ancestry as
select descendant.concept, ancestor.concept as target, distance
from hypernym_closure
inner join concepts as descendant using (synset_id)
inner join concepts as ancestor on hypernym_closure.ancestor_id = ancestor.synset_id
where distance > 0;

create temp macro hash_stems(text) as list_transform(extract_stems(text), lambda stem: hash(stem));

create temp table terms as
with concept_terms as (
    select concept, 'definition' as part, unnest(hash_stems(definition)) as term from concepts
    union
    select concept, 'example' as part, unnest(hash_stems(examples)) as term from concepts
    union
    select concept, 'lemma' as part, unnest(hash_stems(lemma)) as term from inventory
)

select
    concept,
    part,
    term,
    ln((select count(*) from concepts) / count(*) over (partition by term))::float as idf
from concept_terms;

-- For conceptual density: the L2-normalized term weights of each synset's gloss and its
-- neighbours'.
create temp table neighbourhood_terms as
with weighted_terms as (
    select concept, term, idf, 2 as weight from terms
    union all
    select undirected_pointers.concept, term, idf, 1 as weight
    from undirected_pointers
    inner join terms on undirected_pointers.target = terms.concept
    where part != 'example'
),

term_weights as (
    select concept, term, sqrt(sum(weight)) * max(idf) as weight
    from weighted_terms
    where idf > 2.5
    group by concept, term
)

select
    concept,
    term,
    (weight / sqrt(sum(weight * weight) over (partition by concept)))::float as weight
from term_weights;

-- Replaces the paper's web search: how often a sense co-occurs with a term. The corpus is counted
-- by its sense tags, and the glosses by the sense's monosemous synonyms.
create temp table cooccurrences as
with corpus as (
    select
        document_id,
        position,
        hash_stems(lower(coalesce(lemma, form)))[1] as term,
        [
            lag(term, 2) over text,
            lag(term) over text,
            lead(term) over text,
            lead(term, 2) over text
        ] as context_terms
    from tokens
    window text as (partition by document_id order by position)
),

gloss_words as (
    select regexp_extract_all(definition || ' ' || examples, '[a-z]{3,}') as words
    from concepts
),

gloss_tokens as (
    select words, unnest(words) as lemma, generate_subscripts(words, 1) as word_index
    from gloss_words
),

observations as (
    select concept, unnest(context_terms) as term
    from corpus
    inner join token_senses using (document_id, position)
    inner join concepts using (synset_id)
    union all
    select
        concept,
        unnest(
            hash_stems(concat_ws(' ', words[nullif(word_index - 1, 0)], words[word_index + 1]))
        ) as term
    from gloss_tokens
    inner join inventory using (lemma)
    where lemma in (
        select lemma from senses
        group by lemma
        having count(*) = 1
    )
)

select concept, term, count(*) as n
from observations
where term is not null
group by concept, term;

-- The words of a gloss that name a synset linked to the glossed one. Their counts show which senses
-- lexicographers prefer in definitions.
create temp table defining_senses as
select inventory.lemma, inventory.concept, undirected_pointers.target
from inventory
inner join undirected_pointers using (concept)
inner join terms
    on undirected_pointers.target = terms.concept and hash_stems(inventory.lemma)[1] = terms.term
where part = 'definition' and n_senses > 1;

create temp table defining_uses as
select lemma, defining_senses.concept, lexname, count(*) as n
from defining_senses
inner join concepts on defining_senses.target = concepts.concept
group by lemma, defining_senses.concept, lexname;

create temp table defining_cooccurrences as
select lemma, defining_senses.concept, term, count(*) as n
from defining_senses
inner join terms on defining_senses.target = terms.concept
where part = 'definition'
group by lemma, defining_senses.concept, term;

-- Tokens whose lemma is fixed by a gold standard.
create temp table fixed_lemmas (
    synset_id varchar, position integer, width integer, lemma varchar, pos varchar
);
