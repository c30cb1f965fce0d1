-- The synset named `$lemma`.`$pos`.`$number`. As in NLTK, any word of a synset can name it, so
-- dog.n.02 is frump.n.01. With the part of speech s, only satellites are counted.
with matches as (
    select synset_id, 1 as priority
    from synsets
    where name = printf('%s.%s.%02d', $lemma, $pos, $number)
    union all
    select synset_id, 2 as priority
    from senses
    inner join synsets using (synset_id)
    where lemma = $lemma and (senses.pos = $pos or $pos = 's' and regexp_matches(name, '\.s\.\d+$'))
    qualify row_number() over (order by sense_number, synset_id) = $number
)

select synset_id
from matches
order by priority, synset_id
limit 1;
