-- The two most frequent meanings of each requested lemma, with their shares. One row per lemma.
-- A non-null `pos` restricts the meanings to that part of speech.
-- A meaning is named by its label, or else by a gloss: the definition of its most frequent sense,
-- without parentheses and leading article, truncated after a content word. In a verb's definition,
-- parentheses enclose the object, which is kept.
with ranked_meanings as (
    select
        lemma,
        synset_id,
        label_sense_key as sense_key,
        override_label,
        round(share, 2) as share,
        row_number() over (partition by lemma order by meaning_shares.share desc, "cluster" asc)
            as share_rank
    from meaning_shares
    where $lemma_filter and pos is not distinct from $pos and not is_name
    qualify share_rank <= 2
),

defined_meanings as (
    select
        lemma,
        ranked_meanings.share,
        share_rank,
        coalesce(override_label, label) as label,
        pos,
        if(
            pos = 'v',
            regexp_replace(definition, '^\([^)]*\) |[()]', '', 'g'),
            regexp_replace(definition, '\([^)]*\) ?', '', 'g')
        ) as plain_definition
    from ranked_meanings
    inner join synsets using (synset_id)
    left join meaning_labels using (lemma, sense_key)
),

clauses as (
    select
        *,
        regexp_replace(
            trim(left(plain_definition, strpos(plain_definition || ';', ';') - 1)),
            '^(an?|the|(any|either|one) of( \w+ families of| \w+)?|any) ',
            ''
        ) as clause
    from defined_meanings
),

phrases as (
    select *, if(pos = 'v' and not starts_with(clause, 'to '), 'to ', '') || clause as phrase
    from clauses
),

-- The first seven words of a phrase that has more than eight. Otherwise it is empty.
prefixes as (
    select *, regexp_extract(phrase, '^((?:[^ ]* ){6}[^ ]*) [^ ]* ', 1) as prefix
    from phrases
),

named_meanings as (
    select
        *,
        case
            when label is not null then label
            when prefix = '' then phrase
            else regexp_replace(
                prefix,
                '(,?( (an?|the|of|to|in|on|for|with|by|from|at|as|or|and|that|which|who|is|are|its'
                || '|used|having|especially|usually|typically|often))*,?)$',
                '…'
            )
        end as name
    from prefixes
)

select
    lemma,
    max(name) filter (where share_rank = 1) as meaning_1,
    max(share) filter (where share_rank = 1) as share_1,
    max(name) filter (where share_rank = 2) as meaning_2,
    max(share) filter (where share_rank = 2) as share_2
from named_meanings
group by lemma;
