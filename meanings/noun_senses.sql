-- The features of each sense of the nouns in `noun_links`. One row per lemma and synset.
create or replace temp table noun_features as
with endpoints as (
    select
        lemma,
        unnest([synset_a, synset_b]) as synset_id,
        relatedness,
        gloss_similarity,
        context_bridge
    from noun_links
),

link_statistics as (
    select
        lemma,
        synset_id,
        avg(gloss_similarity::decimal(9, 4)) as mean_similarity,
        max(gloss_similarity) as best_similarity,
        avg(relatedness::decimal(9, 4)) as mean_relatedness,
        max(relatedness) as best_relatedness,
        max(context_bridge) as best_bridge
    from endpoints
    group by lemma, synset_id
),

derivatives as (
    select source_lemma as lemma, source_id as synset_id, list(target_id) as derivatives
    from relations
    where relation = 'derivation' and ends_with(source_id, 'n')
    group by source_lemma, source_id
),

general_counts as (
    select sense_key, n from sense_counts
    where source = 'general'
),

physical as (
    select max(class) as class from noun_classes
    inner join senses using (synset_id)
    where lemma = 'physical_entity'
)

select
    link_statistics.*,
    sense_key,
    word_position,
    coalesce(lexname, '') as lexname,
    coalesce(classes, []) as classes,
    coalesce(derivatives, []) as derivatives,
    word_position % 1000 as sense_number,
    word_position = min(word_position) over (partition by lemma, is_name) as is_first,
    ln(sense_number) as log_number,
    ln(1 + tag_count) as log_tags,
    ln(1 + coalesce(n, 0)) as log_uses,
    derivatives.derivatives is not null as has_derivative,
    list_contains(classes, (select physical.class from physical)) is true as is_physical,
    contains(definition, left(lemma, 5)) is true as mentions_word,
    regexp_matches(definition, '^the (act|action|activity|process)\b') is true as is_act,
    regexp_matches(definition, '^the (state|quality|condition|property|trait)\b') is true
        as is_state,
    regexp_matches(definition, '^(any|some)(thing|one)?\b') is true as is_vague,
    regexp_matches(definition, 'resembl|\blike\b|shape|similar|analog|suggest|figurat|as if')
    is true as is_likened
from link_statistics
inner join ambiguous_senses using (lemma, synset_id)
inner join synsets using (synset_id)
left join ancestry using (synset_id)
left join derivatives using (lemma, synset_id)
left join general_counts using (sense_key);
