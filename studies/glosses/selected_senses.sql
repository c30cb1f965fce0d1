-- The sense of each content word, by the method in the variable `method`.
with predictions as (
    select "row", method from paper_predictions
    where getvariable('method') = 'paper'
    union all
    select "row", method from predict_with_ranker(false)
    where getvariable('method') = 'fitted'
)

select synset_id, position, lemma, sense_key, method, width, pos, sense_number
from predictions
inner join candidates using ("row")
order by synset_id, position;
