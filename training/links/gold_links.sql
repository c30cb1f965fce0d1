-- People's links, from the table `input_links`. One row per linked pair of a noun's synsets.
select distinct on (a.lemma, synset_a, synset_b)
    a.lemma,
    least(a.synset_id, b.synset_id) as synset_a,
    greatest(a.synset_id, b.synset_id) as synset_b,
    b.synset_id as gold_derived,
    is_metaphor
from input_links
inner join senses as a on from_sense_key = a.sense_key
inner join senses as b on to_sense_key = b.sense_key
where a.lemma = b.lemma and a.pos = 'n' and b.pos = 'n' and synset_a < synset_b
order by all;
