-- The ranker's score of each candidate. `weights` has a set of weights for each `fold` of `batch`.
create or replace temp view scores as
select "row", round(sum(value::double * weight), 6) as score
from features
inner join candidates using ("row")
inner join batch using (synset_id)
inner join weights using (fold, feature)
group by "row";
