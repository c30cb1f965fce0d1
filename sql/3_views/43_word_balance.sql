-- How evenly a word's meanings are used. One row per word, whose `pos` is NULL, and one per word
-- and part of speech. `entropy_low` and `entropy_high` are the entropy at `dominance_high` and at
-- `dominance_low`, with the other meanings kept in the same proportions.
create or replace view word_balance as
with words as (
    select
        lemma,
        pos,
        count(*) filter (where not is_name) as n_clusters,
        count(*) as n_clusters_with_names,
        coalesce(list_unique(list(entry) filter (where not is_name)), 0)::bigint as n_entries,
        (sum(is_known::integer) filter (where not is_name))::bigint as n_known_meanings,
        round(coalesce(sum(n::decimal(18, 4)) filter (where not is_name), 0))::bigint as n_tagged,
        round(-sum(share * log2(nullif(share, 0))), 9) + 0 as entropy,
        min(frequency_source) as frequency_source,
        case when n_clusters > 1 then max(share) end as dominance,
        case when n_clusters > 1 then max(share_low) end as lowest,
        case when n_clusters > 1 then max(share_high) end as dominance_high
    from meaning_shares
    group by lemma, pos
),

remainders as (
    select
        *,
        case
            when dominance = 1 then 0
            else
                (entropy + dominance * log2(dominance)) / (1 - dominance)
                + log2(nullif(1 - dominance, 0))
        end as entropy_of_rest
    from words
),

-- With a lower dominance, the entropy would fall again, and another meaning would be the commonest.
floored as (
    select
        *,
        case
            when lowest is not null then greatest(lowest, 1 / (1 + 2 ^ entropy_of_rest))
        end as dominance_low
    from remainders
),

endpoints as (
    select
        *,
        list_transform(
            [dominance_high, dominance_low],
            lambda top: round(
                (1 - top) * (entropy_of_rest - log2(nullif(1 - top, 0))) - top * log2(top), 6
            )
        ) as entropies
    from floored
)

select
    lemma,
    pos,
    n_clusters,
    n_clusters_with_names,
    dominance,
    round(dominance_low, 6) as dominance_low,
    round(dominance_high, 6) as dominance_high,
    entropy,
    coalesce(entropies[1], entropy) as entropy_low,
    coalesce(entropies[2], entropy) as entropy_high,
    n_tagged,
    frequency_source,
    n_entries,
    n_known_meanings
from endpoints;

comment on view word_balance is
'One row per word, and per part of speech of it: how evenly its meanings are used.';
comment on column word_balance.pos is 'A part of speech, or NULL for the whole word.';
comment on column word_balance.n_clusters is
'Its meanings at settings.link_threshold, names aside.';
comment on column word_balance.n_clusters_with_names is 'Its meanings, names included.';
comment on column word_balance.n_entries is 'Its dictionary entries, names aside.';
comment on column word_balance.n_known_meanings is
'How many of its meanings most adults know, names aside. NULL without labels.';
comment on column word_balance.dominance is
'The share of its commonest meaning. NULL with one meaning, or no use.';
comment on column word_balance.dominance_low is
'The lower end of a 95% interval for the dominance.';
comment on column word_balance.dominance_high is
'The upper end of a 95% interval for the dominance.';
comment on column word_balance.entropy is
'The entropy of the shares of its meanings, in bits. NULL with no use.';
comment on column word_balance.entropy_low is 'The entropy at dominance_high.';
comment on column word_balance.entropy_high is 'The entropy at dominance_low.';
comment on column word_balance.n_tagged is
'Its uses in the frequency_source, names aside. In `general` and ratings, its corpus frequency.';
