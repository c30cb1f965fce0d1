-- The senses of the table `gold_keys`. Labels are compared only within a `unit`: one lemma of one
-- file or, where the file has a column of parts of speech, one part of speech of that lemma.
create or replace temp table gold_senses as
with labelled as (
    select
        gold,
        lemma,
        synset_id,
        pos,
        is_name,
        case when is_by_pos then pos else '' end as part,
        min(gold_cluster) as gold_cluster
    from gold_keys
    inner join senses using (sense_key)
    group by gold, lemma, synset_id, pos, is_name, part
)

select
    gold,
    lemma,
    synset_id,
    is_name,
    gold_cluster,
    dense_rank() over (order by gold, lemma, part) as unit,
    case when min(pos) over units = max(pos) over units then pos end as pos
from labelled
window units as (partition by gold, lemma, part);
