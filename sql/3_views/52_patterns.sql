-- The regular patterns of the lexicon. One row per pattern.
-- A noun pattern refines the basic ambiguity that most of its members have. These come first, by
--   prominence = sqrt(strength) * familiarity * (1 - p_metaphor) * (3 if is_concrete, else 1),
-- where familiarity grows with the counts of its words' rarer senses. So the classic metonymies
-- lead. Abstract classes weigh less, since their senses often differ only in where the wordnet
-- files them. The conversions between noun and verb follow, by their number of words.
create or replace view patterns as
with types as materialized (
    select synset_id, basic_type from synset_types
    where synset_id in (select unnest([synset_a, synset_b]) from pattern_pairs)
),

counts as materialized (
    select sense_key, n from counts_in_force
    where sense_key in (select unnest([sense_key_a, sense_key_b]) from pattern_pairs)
),

members as (
    select
        pattern,
        lemma,
        p_metaphor,
        least(a.basic_type, b.basic_type) as type_a,
        case when pos_b = 'n' then greatest(a.basic_type, b.basic_type) end as type_b,
        count(*) over (partition by pattern, type_a, type_b) as n_same_types,
        least(coalesce(counts_a.n, 0), coalesce(counts_b.n, 0)) as n_rarer,
        (1 + n_rarer) / (1 + greatest(counts_a.n, counts_b.n, 0)) as balance,
        case
            when regexp_full_match(lemma, '\pL+')
                then coalesce(p_direct, 1) ^ 2 * ln(2 + n_rarer) * balance ^ 0.1
            else 0
        end as typicality
    from pattern_members
    left join types as a on pattern_members.synset_a = a.synset_id
    left join types as b on pattern_members.synset_b = b.synset_id
    left join counts as counts_a on pattern_members.sense_key_a = counts_a.sense_key
    left join counts as counts_b on pattern_members.sense_key_b = counts_b.sense_key
),

member_statistics as (
    select
        pattern,
        count(*) as n_words,
        min_by(type_a, (-n_same_types, type_a, type_b)) as type_a,
        min_by(type_b, (-n_same_types, type_a, type_b)) as type_b,
        round(avg(p_metaphor::decimal(4, 3)), 3) as p_metaphor,
        min_by(lemma, (-typicality, length(lemma), lemma), 5) as examples,
        ln(3 + list_avg(max(n_rarer, 5))) as familiarity
    from members
    group by pattern
),

scored_patterns as (
    select
        *,
        sqrt(strength) * familiarity * coalesce(1 - p_metaphor, 1)
        * case when is_concrete then 3 else 1 end as noun_prominence,
        case when pos_b = 'n' then round(noun_prominence, 6) else n_words end as prominence
    from pattern_classes
    inner join member_statistics using (pattern)
)

select
    row_number() over (order by pos_b asc, prominence desc, pattern asc) as "rank",
    pattern,
    class_a,
    class_b,
    n_words,
    n_words / n_nouns_a as share_of_a,
    n_words / n_nouns_b as share_of_b,
    strength,
    type_a,
    type_b,
    p_metaphor,
    examples,
    pos_a,
    pos_b
from scored_patterns
order by "rank";

comment on view patterns is
'One row per regular pattern: a shift between two noun classes, or between noun and verb.';
comment on column patterns."rank" is
'Its position. Strong metonymies of common nouns come first, and conversions last.';
comment on column patterns.n_words is 'How many words show it.';
comment on column patterns.share_of_a is 'The share of the nouns in class_a that show it.';
comment on column patterns.share_of_b is 'The share of the nouns in class_b that show it.';
comment on column patterns.type_a is
'With type_b, the basic ambiguity that it refines: the pair of types that most of its words have. '
'A conversion has only type_a, the commonest type of its nouns.';
comment on column patterns.p_metaphor is
'The mean of its members. Near 0, the pattern is a metonymy. NULL for a conversion.';
comment on column patterns.examples is 'Five words whose two senses are common and clearly linked.';
