-- Whether each pair of labelled senses is in one cluster.
select
    a.gold,
    a.lemma,
    a.pos as gold_pos,
    a.synset_id as synset_a,
    b.synset_id as synset_b,
    a.gold_cluster = b.gold_cluster as same
from gold_senses as a
inner join gold_senses as b on a.unit = b.unit and a.synset_id < b.synset_id
order by a.unit, synset_a, synset_b;
