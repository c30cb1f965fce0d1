-- The sense of each word by the paper's combination of its methods, and by the ranker's `scores`.
create or replace temp view paper_predictions as
select synset_id, position, min_by("row", priority) as "row", min_by(method, priority) as method
from method_predictions
group by synset_id, position;

-- Unless `only_eligible` is set, the ranker may override the tagger's part of speech.
create or replace temp macro predict_with_ranker(only_eligible) as table
    select
        synset_id,
        position,
        min_by("row", (-coalesce(score, 0), "row")) as "row",
        if(count(*) = 1, 'monosemous', 'fitted') as method
    from candidates
    left join scores using ("row")
    where is_eligible or not only_eligible
    group by synset_id, position;
