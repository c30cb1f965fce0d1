-- The light verb with which a definition begins, or ''.
create or replace temp macro extract_opening_verb(definition) as
regexp_extract(definition, '^(cause|become|be|make|have|give|put|move|undergo)\b');

-- The ranker's features: the methods' evidence, and indicators of each sense in its context.
create or replace temp view features as
with ambiguous_words as (
    select * from candidates
    qualify count(*) over (partition by synset_id, position) > 1
),

objects as (
    select distinct synset_id, head as position, 'with object' as has_object
    from words
    where dep = 'dobj'
),

annotated as (
    select
        ambiguous_words.*,
        sense_concept.lexname as sense_file,
        glossed.lexname as glossed_file,
        extract_opening_verb(sense_concept.definition) as sense_opening,
        extract_opening_verb(glossed.definition) as glossed_opening,
        has_object
    from ambiguous_words
    inner join concepts as sense_concept on ambiguous_words.concept = sense_concept.concept
    inner join concepts as glossed on ambiguous_words.glossed = glossed.concept
    left join
        objects
        on
            ambiguous_words.synset_id = objects.synset_id
            and ambiguous_words.position = objects.position
),

word_evidence as (
    select "row", synset_id, position, pos, is_genus, feature, value
    from evidence
    inner join ambiguous_words using ("row")
),

all_features ("row", feature, value) as (
    select "row", unnest([feature, feature || ' for ' || pos]), unnest([value, 0.6 * value])
    from word_evidence
    union all
    select "row", feature || ' of genus', value from word_evidence
    where is_genus
    union all
    -- The share of a feature's value among the word's senses: (exp(2v) - 1) / sum(exp(2v) - 1).
    select
        "row",
        feature || ' lead',
        (exp(2 * value) - 1)
        / sum(exp(2 * value) - 1) over (partition by synset_id, position, pos, feature)
    from word_evidence
    where
        value > 0.001
        and feature not in (
            'log_rank', 'log_senses', 'tagged', 'first_sense', 'itself', 'stray_name', 'log_tagger'
        )
    union all
    select
        "row",
        unnest([
            concat_ws(' ', 'tag', tag, dep, pos),
            concat_ws(' ', 'sense', sense_key),
            concat_ws(' ', 'sense', sense_key, 'in', glossed_file),
            concat_ws(' ', 'sense', sense_key, 'as', dep, has_object),
            concat_ws(' ', 'file', sense_file, 'in', glossed_file),
            concat_ws(' ', 'file', sense_file, 'as', dep, has_object),
            concat_ws(' ', 'opens', sense_opening, pos, 'as', dep, has_object),
            concat_ws(' ', 'opens', sense_opening, pos, 'in', glossed_opening, is_genus)
        ]),
        unnest([1, 1.4, 0.8, 0.8, 0.6, 0.6, 0.6, 0.6])
    from annotated
    union all
    select "row", concat_ws(' ', 'sense', sense_key, 'by', neighbour_lemma), 0.8
    from ambiguous_words
    inner join neighbours using (synset_id, position)
)

select "row", feature, value::float as value
from all_features;
