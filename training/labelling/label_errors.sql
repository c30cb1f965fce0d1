-- The errors in the label files, against the senses of WordNet 3.0. One row per error.
with listed_senses as materialized (
    select lemma, min(sense_key) as sense_key
    from senses
    group by lemma, synset_id
    having not bool_and(is_name)
    qualify count(*) over (partition by lemma) > 1
),

labels as materialized (
    select split_part(sense_key, '%', 1) as lemma, * from labelled_senses
),

links as (
    select
        child.*,
        parent.lemma = child.lemma and parent.entry = child.entry as is_in_parents_entry,
        parent.meaning = child.meaning as is_in_parents_meaning
    from labels as child
    left join labels as parent on child.parent_sense_key = parent.sense_key
),

labelled_groups as materialized (
    select
        lemma,
        meaning,
        max(sense_key) filter (where link is null or link = 'unrelated') as head_key,
        count(*) filter (where link is null or link = 'unrelated') as n_heads,
        bool_or(is_known) as is_known,
        count(*) over (partition by lemma) > 1 as needs_description
    from labels
    group by lemma, meaning
),

descriptions as (
    select
        labelled_groups.*,
        labelled_meanings.* exclude (sense_key),
        count(*) over (partition by lemma, lower(label)) as n_with_label
    from labelled_groups
    left join labelled_meanings on head_key = sense_key
    where needs_description
),

errors (item, problem) as (
    select sense_key, 'has no row in senses.tsv'
    from listed_senses anti join labels using (sense_key)
    union all
    select sense_key, 'is not a sense of an ambiguous word, or is repeated'
    from labels left join listed_senses using (sense_key)
    group by sense_key
    having count(listed_senses.lemma) != 1
    union all
    select sense_key, 'has a missing parent, or is in or below a cycle'
    from labels anti join tree_positions using (sense_key)
    union all
    select sense_key, 'has a link that does not fit its parent, entry and meaning'
    from links
    where
        case
            when link is null then parent_sense_key is null
            when link = 'unrelated' then is_in_parents_entry and not is_in_parents_meaning
            when regexp_full_match(link, '(weak )?(metaphor|metonymy)|conversion')
                then is_in_parents_entry and is_in_parents_meaning
        end is not true
    union all
    select lemma, 'needs exactly one sense without a parent in each entry'
    from labels
    group by lemma, entry
    having count_if(parent_sense_key is null) != 1
    union all
    select lemma, 'needs exactly one head in each meaning'
    from labelled_groups
    where n_heads != 1
    union all
    select lemma, 'has shares that are negative, or do not add up to 100'
    from labels
    group by lemma
    having abs(sum(share) - 100) > 0.05 or min(share) < 0
    union all
    select head_key, 'needs one label of one to three words, unique within the word'
    from descriptions
    where (len(string_split(label, ' ')) <= 3 and n_with_label = 1) is not true
    union all
    select head_key, 'is a known meaning, and needs three to five associates and two examples'
    from descriptions
    where
        is_known
        and (len(string_split(associates, ', ')) between 3 and 5 and example_1 != example_2)
        is not true
    union all
    select sense_key, 'is in meanings.tsv, but heads no meaning of a word that has several'
    from labelled_meanings
    anti join descriptions on sense_key = head_key
    union all
    select lemma, 'needs one row in words.tsv, with a homonymy_rating from 0 to 9 if ambiguous'
    from (select distinct lemma, true as is_ambiguous from labels) as ambiguous_words
    full join labelled_words using (lemma)
    group by lemma
    having
        count(n_passes) != 1
        or bool_or(is_ambiguous and (homonymy_rating between 0 and 9) is not true)
)

select item || ' ' || problem as message
from errors
order by message;
