-- The nouns that shift between a class of the list `$first` and one of the list `$second`.
-- One row per pair of classes and noun, with its likeliest pair of senses, as in `pattern_members`.
with synset_classes as materialized (
    select synset_id, list(ancestor_id) as classes
    from hypernym_closure
    where ancestor_id in (select unnest($first || $second))
    group by synset_id
),

directed_shifts as (
    select
        noun_shifts.*,
        unnest([source_key, derived_key]) as sense_key_a,
        unnest([derived_key, source_key]) as sense_key_b,
        unnest([source_id, derived_id]) as synset_a,
        unnest([derived_id, source_id]) as synset_b
    from noun_shifts
    left join overridden_links
        on
            noun_shifts.lemma = overridden_links.lemma
            and least(source_id, derived_id) = overridden_links.synset_a
            and greatest(source_id, derived_id) = overridden_links.synset_b
    where coalesce(is_one_meaning, joined_at >= (select link_threshold from settings))
)

select distinct on (class_a, class_b, lemma)
    class_a, class_b, lemma, sense_key_a, sense_key_b, synset_a, synset_b, p_direct, p_metaphor
from directed_shifts
inner join synset_classes as a on directed_shifts.synset_a = a.synset_id
inner join synset_classes as b on directed_shifts.synset_b = b.synset_id
cross join unnest(list_intersect(a.classes, $first)) as firsts (class_a)
cross join unnest(list_intersect(b.classes, $second)) as seconds (class_b)
-- Where one class lies within the other, a sense in both shows neither.
where not (list_contains(a.classes, class_b) and list_contains(b.classes, class_a))
order by class_a asc, class_b asc, lemma asc, p_direct desc, sense_key_a asc, sense_key_b asc;
