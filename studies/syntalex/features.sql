-- The features of each row of `instances`, from its `words` and the `parsed` words of its sentence.
-- `kind` determines which systems use a feature. `distance` is the signed offset from the target.
with context as (
    select
        "row",
        generate_subscripts(words, 1) - 1 - target as distance,
        lower(unnest(words)) as word
    from instances
),

sentence as (
    select
        "row",
        position - target_in_sentence as distance,
        head - target_in_sentence as head,
        lower(word) as word,
        parsed.lemma,
        tag,
        dep
    from parsed
    inner join instances on parsed.sentence = instances."row"
),

-- Positions outside the sentence are padded with ^.
window_words as (
    select
        instances."row", distances.distance,
        coalesce(word, '^') as word, coalesce(tag, '^') as tag
    from instances
    cross join range(-3, 4) as distances (distance)
    left join sentence
        on instances."row" = sentence."row" and distances.distance = sentence.distance
),

window_lists as (
    select "row", list(word order by distance) as words, list(tag order by distance) as tags
    from window_words
    group by "row"
),

bigrams as (
    select
        "row", distance,
        word || ' ' || lead(word) over (partition by "row" order by distance) as bigram
    from context
),

spans (first, last) as (
    values (-2, -1), (-1, 1), (1, 2), (-1, 0), (0, 1), (-3, -1), (-2, 1), (-1, 2), (1, 3)
),

-- The target's head and dependents, and the objects of its prepositions.
dependencies as (
    select "row", '>' || dep as relation, lemma, tag
    from sentence
    where head = 0 and distance != 0 and dep != 'punct'
    union all
    select target."row", '<' || target.dep as relation, parent.lemma, parent.tag
    from sentence as target
    inner join sentence as parent on target."row" = parent."row" and target.head = parent.distance
    where target.distance = 0
    union all
    select preposition."row", '>' || preposition.lemma as relation, noun.lemma, noun.tag
    from sentence as preposition
    inner join sentence as noun
        on preposition."row" = noun."row" and preposition.distance = noun.head
    where
        preposition.head = 0
        and preposition.dep in ('prep', 'agent', 'dative')
        and noun.dep = 'pobj'
),

-- The nearest noun, verb, adjective and preposition on each side, as a fallback for parse errors.
nearest_words as (
    select "row", sign(distance) || tag[1] as relation, lemma, tag
    from sentence
    where distance != 0 and abs(distance) <= 8 and tag[1] in ('N', 'V', 'J', 'I')
    qualify row_number() over (
        partition by "row", sign(distance), tag[1] order by abs(distance)
    ) = 1
),

-- The hypernyms of each word's first two senses.
hypernyms as (
    select lemma, upper(senses.pos) as initial, ancestor_id, lexname, sense_number
    from senses
    inner join hypernym_closure using (synset_id)
    inner join synsets using (synset_id)
    where
        sense_number <= 2
        and senses.pos in ('n', 'v')
        and lemma in (select parsed.lemma from parsed)
),

topic_hypernyms as (
    select unnest([lemma, lemma || 's']) as word, ancestor_id
    from senses
    inner join hypernym_closure using (synset_id)
    where
        pos = 'n'
        and sense_number = 1
        and length(lemma) > 3
        and lemma in (select unnest([word, word[:-2]]) from context)
),

topics as (
    select distinct "row", if(length(word) > 5, left(word, 5), rtrim(word, 's')) as stem
    from context
    where regexp_full_match(word, '[a-z]{3,}') and distance != 0
),

features (kind, "row", feature) as (
    select 'tag', "row", distance || ' ' || tag from window_words
    where abs(distance) <= 2
    union all
    select 'bigram', "row", bigram
    from bigrams
    where abs(distance + 0.5) < getvariable('bigram_window')
    union all
    select 'word', "row", distance || ' ' || word from window_words
    union all
    select 'collocation', "row", concat(first, last, words[first + 4:last + 4]::varchar)
    from window_lists
    cross join spans
    union all
    select 'tags', "row", concat(first, last, tags[first + 4:last + 4]::varchar)
    from window_lists
    cross join spans
    union all
    select 'link', "row", unnest([relation, relation || ' ' || tag, relation || ' ' || lemma])
    from dependencies
    union all
    select 'nearby', "row", lemma from sentence
    where abs(distance) between 1 and 5
    union all
    select 'sentence', "row", lemma from sentence
    where distance != 0 and tag[1] in ('N', 'V', 'J')
    union all
    select 'topic', "row", stem from topics
    union all
    select 'link_class', "row", relation || ' ' || unnest([ancestor_id, lexname])
    from dependencies
    inner join hypernyms
        on dependencies.lemma = hypernyms.lemma and dependencies.tag[1] = hypernyms.initial
    where sense_number = 1
    union all
    select 'object_class', "row", ancestor_id
    from dependencies
    inner join hypernyms
        on dependencies.lemma = hypernyms.lemma and dependencies.tag[1] = hypernyms.initial
    where initial = 'N'
    union all
    select 'nearest', "row", relation || ' ' || lemma from nearest_words
    union all
    select 'nearest_class', "row", relation || ' ' || unnest([ancestor_id, lexname])
    from nearest_words
    inner join hypernyms
        on nearest_words.lemma = hypernyms.lemma and nearest_words.tag[1] = hypernyms.initial
    where sense_number = 1
    union all
    select 'frame', "row", string_agg(relation, ' ' order by relation) from dependencies
    group by "row"
    union all
    select 'topic_class', "row", ancestor_id
    from context
    inner join topic_hypernyms using (word)
    where distance != 0
    union all
    select 'nearby_class', "row", ancestor_id
    from sentence
    inner join hypernyms on sentence.lemma = hypernyms.lemma and sentence.tag[1] = hypernyms.initial
    where abs(distance) between 1 and 12
)

select distinct lexelt, "row", kind, kind || ' ' || feature as feature, 1::double as value
from features
inner join instances using ("row")
where feature is not null;
