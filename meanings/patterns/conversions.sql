-- The labelled conversions between a noun and a verb, in either direction, each with its pattern.
-- WordNet's verb hierarchy does not encode the noun's role: `hammer`, `saw` and `rake` share no
-- class. So a row of `conversion_rules` has a noun class and optional `verb_cues`, one of which
-- must be a word of the verb's definition, or its lexicographer file. The first matching row wins.
create or replace temp table conversion_pairs as
with links as materialized (
    select
        lemma,
        if(ends_with(synset_a, 'n'), synset_a, synset_b) as noun_id,
        if(ends_with(synset_a, 'n'), synset_b, synset_a) as verb_id,
        joined_at,
        p_direct
    from sense_links
    where link = 'conversion' and ends_with(noun_id, 'n') and ends_with(verb_id, 'v')
),

rules as materialized (
    select row_id, pattern, synset_id as class_id, string_split(verb_cues, ' ') as cues
    from conversion_rules
    cross join unnest([ili, conversion_rules.class]) as class_keys (class_key)
    inner join class_synsets using (class_key)
),

verbs as materialized (
    select
        synset_id as verb_id,
        list_append(regexp_extract_all(definition, '\w+'), lexname) as terms
    from synsets
    where pos = 'v' and synset_id in (select links.verb_id from links)
),

noun_rules as materialized (
    select synset_id as noun_id, rules.*
    from hypernym_closure
    inner join rules on ancestor_id = class_id
),

matches as materialized (
    select distinct on (lemma, noun_id, verb_id) links.*, row_id, pattern, class_id
    from links
    inner join noun_rules using (noun_id)
    inner join verbs using (verb_id)
    where cues is null or list_has_any(cues, terms)
    order by lemma, noun_id, verb_id, row_id
),

sense_keys as materialized (
    select lemma, synset_id, min(sense_key) as sense_key
    from senses
    where synset_id in (select unnest([noun_id, verb_id]) from matches)
    group by lemma, synset_id
)

select
    row_id,
    pattern,
    class_id,
    matches.lemma,
    noun.sense_key as sense_key_a,
    verb.sense_key as sense_key_b,
    noun_id as synset_a,
    verb_id as synset_b,
    joined_at,
    p_direct
from matches
inner join sense_keys as noun on matches.lemma = noun.lemma and noun_id = noun.synset_id
inner join sense_keys as verb on matches.lemma = verb.lemma and verb_id = verb.synset_id
qualify count(distinct matches.lemma) over (partition by pattern) >= $min_words;
