-- The nouns with a sense in the class `$first` and none in `$second` or, if `$second` is NULL, no
-- verb sense. One row per noun, with its most frequent such sense, by descending frequency.
-- Proper names, such as those of taxa, are excluded.
with class_senses as materialized (
    select lemma, sense_key, synset_id, sense_number, is_name, ancestor_id
    from hypernym_closure
    inner join senses using (synset_id)
    where ancestor_id in ($first, $second)
),

gaps as (
    select distinct on (lemma) lemma, sense_key, synset_id, round(coalesce(n, 0))::bigint as n_uses
    from class_senses
    left join counts_in_force using (sense_key)
    where
        ancestor_id = $first and not is_name
        and lemma not in (
            select other.lemma from class_senses as other
            where other.ancestor_id = $second
            union all
            select verbs.lemma from senses as verbs
            where $second is null and verbs.pos = 'v'
        )
    order by lemma asc, n desc nulls last, sense_number asc, sense_key asc
)

select lemma, sense_key, n_uses, definition
from gaps
inner join synsets using (synset_id)
order by n_uses desc, lemma asc;
