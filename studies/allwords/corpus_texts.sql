-- The words and tags of the database's corpus, which is in the table `corpus_tokens`. If `hold_out`
-- is set, the test documents are those that the tagger holds out, and uses only for calibration.
create temp table words as
with folds as (
    select distinct document_id, fold from corpus_tokens
    where is_fully_tagged
)

select
    document_id,
    position,
    sentence,
    form,
    is_word,
    getvariable('hold_out') and fold = 0 as is_test
from tokens
inner join folds using (document_id);

create temp table tags as
select document_id, position, sense_key
from token_senses
inner join tokens using (document_id, position)
where not is_name;
