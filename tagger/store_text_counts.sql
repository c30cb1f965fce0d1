-- Sum the spilled batches in $files into `text_counts`. A text may span several batches.
-- Sorting by lemma lets a query for one word skip most of the table, and discards the word order.
insert into text_counts by name
with counts as (
    select source, lemma, sense_key, text_id, round(sum(n), 4) as n
    from read_parquet($files, hive_partitioning = false)
    group by source, lemma, sense_key, text_id
)

select *, round(sum(n) over (partition by source, lemma, text_id), 4) as n_word
from counts
where n > 0
order by source, lemma, sense_key, text_id;
