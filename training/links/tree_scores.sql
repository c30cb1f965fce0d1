-- How well `sense_trees` agrees with the gold links in `held_out`. One row per metric.
-- The kind of a gold link is the one in the tree, or else the likelier one by p_metaphor.
with tree_links as (
    select
        lemma,
        least(synset_id, parent_synset_id) as synset_a,
        greatest(synset_id, parent_synset_id) as synset_b,
        any_value(kind) as kind
    from sense_trees
    where parent_synset_id is not null
    group by lemma, synset_a, synset_b
),

noun_pairs as (
    select
        held_out.*,
        tree_links.lemma is not null as is_in_tree,
        count(*) over (partition by lemma) >= 6 as has_four_senses,
        kind in ('metaphor', 'metonymy') is true as is_named,
        if(is_named, kind = 'metaphor', p_metaphor >= 0.5) = is_metaphor as is_right_kind
    from held_out
    left join tree_links using (lemma, synset_a, synset_b)
    where pos = 'n'
),

gold_links as (
    select
        *,
        -- The baseline derives every noun sense from the first.
        (
            select min(sense_number) from senses
            where senses.lemma = noun_pairs.lemma and senses.synset_id in (synset_a, synset_b)
        ) = 1 as has_first_sense
    from noun_pairs
    where is_linked
),

bins as (
    select count(*) as n, abs(avg(p_metaphor - is_metaphor::int)) as gap
    from gold_links
    group by floor(10 * least(p_metaphor, 0.99))
),

outcomes (metric, outcome) as (
    select
        unnest([
            'kind_accuracy', 'kind_baseline', 'kind_named', 'kind_accuracy_where_named',
            'links_found', 'links_found_from_four_senses', 'links_baseline_from_four_senses',
            'direction_accuracy', 'direction_baseline', 'p_metaphor_accuracy',
            'p_metaphor_accuracy_where_named'
        ]),
        unnest([
            is_right_kind,
            is_metaphor = (select avg(held_out.is_metaphor::int) >= 0.5 from held_out),
            is_named,
            case when is_named then is_right_kind end,
            is_in_tree,
            case when has_four_senses then is_in_tree end,
            case when has_four_senses then has_first_sense end,
            case when is_in_tree then derived_synset = gold_derived end,
            case when is_in_tree then later_synset = gold_derived end,
            (p_metaphor >= 0.5) = is_metaphor,
            case when is_named then (p_metaphor >= 0.5) = is_metaphor end
        ])
    from gold_links
    union all
    select 'pattern_pairs_linked', is_linked
    from pattern_members
    inner join noun_pairs
        on
            pattern_members.lemma = noun_pairs.lemma
            and least(pattern_members.synset_a, pattern_members.synset_b) = noun_pairs.synset_a
            and greatest(pattern_members.synset_a, pattern_members.synset_b) = noun_pairs.synset_b
)

select metric, count(outcome) as n, round(avg(outcome::int), 4) as "value"
from outcomes
group by metric
union all
select
    'kind_calibration_error' as metric,
    sum(n)::bigint as n,
    round(sum(bins.n * gap) / sum(bins.n), 4) as "value"
from bins
order by metric;
