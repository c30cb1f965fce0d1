-- The input of the logic forms: each clause's parse, with each word's selected sense and width.
-- Comments are excluded.
select
    synset_id,
    clause,
    list(
        {
            'position': position,
            'head': head,
            'form': form,
            'lemma': coalesce(selected_senses.lemma, words.lemma),
            'tag': tag,
            'dep': dep,
            'pos': selected_senses.pos,
            'width': coalesce(width, 1),
            'sense_key': sense_key,
            'sense_number': sense_number
        }
        order by position
    ) as words
from words
left join selected_senses using (synset_id, position)
where not is_comment
group by synset_id, clause
order by synset_id, clause;
