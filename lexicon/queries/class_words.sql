-- The rows of the caller's CTE `members`, with the definitions of both senses. One row per word.
select
    lemma,
    sense_key_a,
    sense_key_b,
    p_metaphor,
    p_direct,
    a.definition as definition_a,
    b.definition as definition_b
from members
inner join synsets as a on synset_a = a.synset_id
inner join synsets as b on synset_b = b.synset_id
order by lemma;
