-- How the uses of a word divide among its meanings. One row per meaning of the whole word, whose
-- `pos` is NULL, and one per meaning and part of speech. Names have no share.
-- share = (n + 0.5) / (n_uses + 0.5 × n_clusters), with Jeffreys's prior, so none is 0 or 1.
-- The interval is Wilson's, at 95%. The uses in a corpus are not independent, and genres differ,
-- so the effective sample size is 1 / (1 / n_uses + 1 / 20), which is always below 20.
-- `general` is an estimate, whose precision does not depend on the frequency of the word. There,
-- each word counts as 100 uses, and the effective sample size is 9, which covers people's
-- estimates about 95% of the time.
-- A rated word has its raters' mean shares, unsmoothed, and their effective sample size.
create or replace view meaning_shares as
with described_senses as (
    select lemma, sense_key, share as labelled_share from meaning_labels
),

rated_senses as (
    select lemma, sense_key, source, share as rated_share, n_raters, effective_n
    from ratings_in_force
),

scoped as (
    select
        * exclude (pos),
        unnest([null, pos]) as pos,
        (-coalesce(n, 0), strpos('nvar', homonym_clusters.pos), sense_number, sense_key) as rarity
    from homonym_clusters
    left join counts_in_force using (sense_key)
    left join sense_origins using (lemma, sense_key)
    left join offensive_synsets using (synset_id)
    left join described_senses using (lemma, sense_key)
    left join rated_senses using (lemma, sense_key)
),

counted as (
    select
        lemma,
        pos,
        "cluster",
        bool_and(is_name) as is_name,
        bool_or(marked_by is not null) as is_offensive,
        list_unique(list(synset_id))::bigint as n_senses,  -- faster than count(distinct)
        min_by(synset_id, rarity) as synset_id,
        min_by(language || ' ' || etymon, rarity) as origin,
        min(entry) as entry,
        bool_or(is_known) as is_known,
        min(override_label) as override_label,
        max_by(sense_key, (labelled_share, sense_key)) filter (where labelled_share is not null)
            as label_sense_key,
        min(source) as rating_source,
        min(n_raters) as rater_count,
        min(effective_n) as rated_n,
        -- Decimals add up to the same number in any order.
        coalesce(sum(rated_share::decimal(18, 15)), 0) as rated_share,
        coalesce(sum(n::decimal(18, 4)), 0)::double as n
    from scoped
    group by lemma, pos, "cluster"
),

totals as (
    select
        *,
        sum((not is_name)::integer) over word as n_clusters,
        nullif(sum(case when not is_name then n::decimal(18, 4) end) over word, 0)::double
            as n_uses,
        nullif(sum(rated_share) over word, 0)::double as rated_total,
        coalesce(min(rating_source) over word, count_source) as frequency_source,
        min(rater_count) over word as n_raters,
        min(rated_n) over word as effective_n_raters
    from counted
    cross join source_in_force
    window word as (partition by lemma, pos)
),

scaled as (
    select
        *,
        case when frequency_source = 'general' then 100 / n_uses else 1 end as scale,
        case
            when effective_n_raters is not null then effective_n_raters
            when frequency_source = 'general' then 9
            else 1 / (1 / n_uses + 1 / 20)
        end as effective_n
    from totals
),

smoothed as (
    select
        *,
        case
            when is_name then null
            when effective_n_raters is not null then round(rated_share / rated_total, 12)
            else (n * scale + 0.5) / (n_uses * scale + 0.5 * n_clusters)
        end as share,
        case when n_clusters > 1 then 1.96 ^ 2 / effective_n else 0 end as z2_by_n
    from scaled
),

bounded as (
    select
        *,
        (share + z2_by_n / 2) / (1 + z2_by_n) as centre,
        sqrt(z2_by_n * share * (1 - share) + z2_by_n ^ 2 / 4) / (1 + z2_by_n) as margin
    from smoothed
)

select
    lemma,
    pos,
    "cluster",
    is_name,
    is_offensive,
    n_senses,
    synset_id,
    origin,
    n,
    share,
    round(centre - margin, 6) + 0 as share_low,
    round(centre + margin, 6) as share_high,
    entry,
    is_known,
    override_label,
    label_sense_key,
    frequency_source,
    n_raters
from bounded;

comment on view meaning_shares is
'One row per meaning: of the whole word, and within each part of speech.';
comment on column meaning_shares.is_name is 'Whether its senses are proper names.';
comment on column meaning_shares.is_offensive is
'Whether the wordnet marks any of its senses as a slur, an obscenity or disparaging.';
comment on column meaning_shares.entry is 'The entry that it belongs to, as in homonym_clusters.';
comment on column meaning_shares.is_known is
'Whether most adults know any of its senses. NULL without labels.';
comment on column meaning_shares.label_sense_key is 'The row of meaning_labels that describes it.';
comment on column meaning_shares.n_senses is 'How many senses it has.';
comment on column meaning_shares.synset_id is 'The synset of its commonest sense.';
comment on column meaning_shares.origin is
'The language and the etymon of its commonest sense that has them. NULL if none has.';
comment on column meaning_shares.pos is 'A part of speech, or NULL for the whole word.';
comment on column meaning_shares.n is 'Its uses in the frequency_source.';
comment on column meaning_shares.frequency_source is
'The source of the word''s shares: settings.frequency_source, or `general` if that has no rating.';
comment on column meaning_shares.share is
'Its share of the word''s uses, names aside. NULL for a name, and if the word has no use.';
comment on column meaning_shares.share_low is 'The lower end of a 95% interval for the share.';
comment on column meaning_shares.share_high is 'The upper end of a 95% interval for the share.';
