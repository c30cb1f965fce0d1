-- The evidence on how two senses of a noun are linked. One row per row of `noun_links`.
-- `a` is the earlier of the two in the wordnet's order, and `b` the later.
with parts_and_wholes as (
    select distinct source_id as synset_a, target_id as synset_b, true as is_part
    from relations
    where ends_with(relation, 'meronym') or ends_with(relation, 'holonym')
),

pairs as (
    select
        noun_links.*,
        if(later_synset = synset_a, synset_b, synset_a) as earlier_synset,
        is_part is true as part_and_whole,
        ln(count(*) over word) as log_pairs,
        avg(gloss_similarity::decimal(9, 4)) over word as word_similarity,
        avg(relatedness::decimal(9, 4)) over word as word_relatedness
    from noun_links
    left join parts_and_wholes using (synset_a, synset_b)
    window word as (partition by lemma)
)

select
    pairs.*,
    least(a.lexname, b.lexname) || '+' || greatest(a.lexname, b.lexname) as files,
    'from ' || a.lexname as earlier_file,
    'to ' || b.lexname as later_file,
    -- Similarity, relative to each sense's other pairs.
    gloss_similarity - least(a.best_similarity, b.best_similarity) as similarity_lead,
    gloss_similarity - greatest(a.best_similarity, b.best_similarity) as similarity_lag,
    relatedness - greatest(a.best_relatedness, b.best_relatedness) as relatedness_lag,
    context_bridge - least(a.best_bridge, b.best_bridge) as bridge_lead,
    least(a.mean_similarity, b.mean_similarity) as lower_similarity,
    greatest(a.mean_similarity, b.mean_similarity) as higher_similarity,
    least(a.mean_relatedness, b.mean_relatedness) as lower_relatedness,
    greatest(a.mean_relatedness, b.mean_relatedness) as higher_relatedness,
    -- Position in the hierarchy. A higher class number means a smaller class.
    a.lexname = b.lexname as same_file,
    ln(coalesce(list_max(list_intersect(a.classes, b.classes)), 1)) as log_shared_class,
    a.is_physical::tinyint + b.is_physical::tinyint as n_physical,
    a.is_physical != b.is_physical as one_physical,
    a.has_derivative::tinyint + b.has_derivative::tinyint as n_with_derivative,
    list_has_any(a.derivatives, b.derivatives) as shared_derivative,
    n_with_derivative = 2 and not shared_derivative as other_derivatives,
    -- Wording of the definitions.
    a.mentions_word as earlier_mentions_word,
    b.mentions_word as later_mentions_word,
    a.is_act::tinyint + b.is_act::tinyint as n_acts,
    a.is_state::tinyint + b.is_state::tinyint as n_states,
    a.is_vague::tinyint + b.is_vague::tinyint as n_vague,
    a.is_likened::tinyint + b.is_likened::tinyint as n_likened,
    -- Centrality within the word.
    a.is_first as has_first,
    b.word_position - a.word_position = 1 as are_adjacent,
    a.log_number as log_earlier_number,
    a.log_tags as log_earlier_tags,
    b.log_tags as log_later_tags,
    a.log_uses as log_earlier_uses,
    b.log_uses as log_later_uses
from pairs
inner join noun_features as a on pairs.lemma = a.lemma and pairs.earlier_synset = a.synset_id
inner join noun_features as b on pairs.lemma = b.lemma and pairs.later_synset = b.synset_id;
