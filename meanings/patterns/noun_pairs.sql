-- Every shift between the two classes of a row of `selected_patterns`, in either direction.
-- One row per pattern and shift. `class_a` is the larger class, as tree is beside wood.
create or replace temp table noun_pattern_pairs as
with directions as (
    select
        pattern_id,
        unnest([class_a, class_b]) as source_class,
        unnest([class_b, class_a]) as derived_class,
        unnest([true, false]) as is_forward
    from selected_patterns
),

shifts as (
    select
        noun_shifts.*,
        unnest(source.classes) as source_class,
        source.classes as source_classes,
        derived.classes as derived_classes
    from noun_shifts
    inner join ancestry as source on source_id = source.synset_id
    inner join ancestry as derived on derived_id = derived.synset_id
)

select
    pattern_id,
    lemma,
    if(is_forward, source_key, derived_key) as sense_key_a,
    if(is_forward, derived_key, source_key) as sense_key_b,
    if(is_forward, source_id, derived_id) as synset_a,
    if(is_forward, derived_id, source_id) as synset_b,
    joined_at,
    p_direct,
    p_metaphor
from shifts
inner join directions using (source_class)
where
    list_contains(derived_classes, derived_class)
    and not list_contains(derived_classes, source_class)
    and not list_contains(source_classes, derived_class);
