-- The tokens of the database's corpus, in order, with their tags. Its documents are assigned to ten
-- folds in turn, and fold 0 is held out from training.
with folds as (
    select
        document_id,
        is_fully_tagged,
        row_number() over (order by is_fully_tagged, document_id) % 10 as fold
    from documents
),

tags as (
    select
        document_id,
        position,
        min_by(lemma, tag_number) as lemma,
        min_by(pos, tag_number) as pos,
        list(sense_key order by tag_number) as sense_keys
    from token_senses
    inner join senses using (sense_key)
    group by document_id, position
)

select
    document_id,
    position,
    sentence,
    form,
    tag,
    is_name,
    fold,
    is_fully_tagged,
    -- The tag of a name is a placeholder, such as person.
    if(is_name, null, tags.lemma) as lemma,
    if(is_name, null, tags.pos) as pos,
    if(is_name, null, sense_keys) as sense_keys
from tokens
inner join folds using (document_id)
left join tags using (document_id, position)
order by document_id, position;
