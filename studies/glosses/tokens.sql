-- The tokenized definitions of the table `batch`. A hyphenated word is split unless it is a lemma.
with tokenized as (
    select
        synset_id,
        regexp_extract_all(definition, '''s\b|(?:\pL\.){2,}|[\pL\d]+(?:-[\pL\d]+|''t)*|\S') as forms
    from synsets
    semi join batch using (synset_id)
),

unsplit_tokens as (
    select synset_id, generate_subscripts(forms, 1) as token_index, unnest(forms) as form
    from tokenized
)

select
    synset_id,
    flatten(list(
        if(
            lower(form) in (select senses.lemma from senses),
            [form],
            regexp_extract_all(form, '[^-]+|-')
        )
        order by token_index
    )) as forms
from unsplit_tokens
group by synset_id
order by synset_id;
