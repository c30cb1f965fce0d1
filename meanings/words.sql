-- The evidence on each word as a whole, and on each of its parts of speech, with and without its
-- names. One row per lemma, `pos` (NULL for the whole word) and `with_names`.
-- A word is one word if each of its senses is linked to an earlier one. The product of the best
-- such links is only a score, since they are not independent.
with scoped_links as (
    select *, unnest(case when pos is null then [null] else [null, pos] end) as "scope"
    from links
),

best_links as (
    select
        lemma,
        "scope",
        unnest([true, false]) as with_names,
        unnest([max(relatedness), max(relatedness) filter (where n_names = 0)]) as relatedness,
        min(joined_at) filter (where n_names = 0) as joined_at,
        max(other_origins + other_origins_across_pos) filter (where n_names = 0) as other_origins,
        bool_or(are_known and not same_meaning) as has_two_known_meanings
    from scoped_links
    group by lemma, "scope", later_synset
),

words as (
    select
        lemma,
        "scope" as pos,
        with_names,
        -- Decimals add up to the same number in any order.
        ln(exp(-sum(ln(relatedness)::decimal(18, 10))) - 1) as log_odds_of_a_gap,
        ln(1 + count(*)) as log_senses,
        min(joined_at) < $entry_threshold is true as has_two_entries,
        coalesce(max(other_origins), 0) as other_origins,
        bool_or(has_two_known_meanings) is true as has_two_known_meanings
    from best_links
    where relatedness is not null
    group by lemma, "scope", with_names
)

select
    words.*,
    coalesce(homonymy_rating, 0) as homonymy_rating,
    lemma in (select homographs.lemma from homographs) as has_homograph,
    1 / greatest(length(lemma), 3) as shortness
from words
left join word_labels using (lemma);
