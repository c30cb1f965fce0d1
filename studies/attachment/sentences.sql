-- The three most relevant sentences for each head, with the matched words in brackets.
with top_phrases as (
    select * from ranked_phrases
    qualify row_number() over (
        partition by head order by relevance desc, document_id asc, position asc
    ) <= 3
)

select
    head, document_id, sentence,
    string_agg(
        case
            when tokens.position in (head_position, top_phrases.position, object_position)
                then '[' || form || ']'
            else form
        end, ' ' order by tokens.position
    ) as words
from tokens
inner join top_phrases using (document_id, sentence)
group by head, document_id, sentence, top_phrases.position, relevance
order by relevance desc, document_id asc, top_phrases.position asc;
