-- One row per lemma and part of speech that it lacks but a spelling variant has, such as the verb
-- hot-dog and n, because of the noun hot_dog.
with variants as materialized (
    select spelling_key, marked_lemma as lemma, unnest(string_split(pos_codes, '')) as pos
    from other_spellings
    union
    select lemma as spelling_key, lemma, pos
    from senses
    where lemma in (select other_spellings.spelling_key from other_spellings)
)

select shadowing.lemma, shadowed.pos
from variants as shadowing
inner join variants as shadowed using (spelling_key)
except
select lemma, pos from variants;
