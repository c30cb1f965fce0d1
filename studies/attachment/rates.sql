-- Evaluate the query against the index, for either method. It reads two tables, in which '' is a
-- wildcard:
--   pairs: a term in a role occurs n times with a preposition and a context;
--   probes: for a feature of a case, how often does the word in a role occur with a preposition and
--     a context, out of its occurrences with `base_preposition`?
-- One row per probe. These are rates, because raw counts would favour the more frequent head.

-- Each level backs off to the coarser one, whose rate is a prior with `back_off` pseudo-counts.
create or replace temp macro smooth_rate(hits, uses, prior_rate) as
(coalesce(hits, 0) + getvariable('back_off') * prior_rate)
/ (coalesce(uses, 0) + getvariable('back_off'));

create or replace temp table rates as
with query_concepts as (
    select term, level, concept
    from term_concepts
    semi join case_concepts using (level, concept)
),

counts as materialized (
    select "role", level, concept, preposition, context, sum(n)::double as n
    from pairs
    inner join query_concepts using (term)
    group by "role", level, concept, preposition, context
),

probe_concepts as (
    select probes.*, level, concept, weight
    from probes
    inner join case_concepts using (case_id, "role")
),

probe_hits as (
    select
        case_id, "role", feature, probe_concepts.context, "share", level, concept,
        base_preposition, weight, weight * n as hits
    from probe_concepts
    left join counts using ("role", level, concept, preposition, context)
),

uses as (
    select "role", level, concept, preposition as base_preposition, n
    from counts
    where context = ''
),

levels as (
    select
        case_id, "role", feature, "share",
        (coalesce(sum(hits) filter (where level = 0), 0) + 0.5)
        / (coalesce(sum(weight * n) filter (where level = 0), 0) + 1) as base_rate,
        sum(hits) filter (where level = 1) as coarse_hits,
        sum(weight * n) filter (where level = 1) as coarse_uses,
        sum(hits) filter (where level = 2) as fine_hits,
        sum(weight * n) filter (where level = 2) as fine_uses,
        sum(hits) filter (where level = 3) as word_hits,
        sum(weight * n) filter (where level = 3) as word_uses
    from probe_hits
    left join uses using ("role", level, concept, base_preposition)
    group by case_id, "role", feature, context, "share"
)

select
    case_id, "role", feature, "share", base_rate,
    smooth_rate(coarse_hits, coarse_uses, base_rate) as coarse_rate,
    smooth_rate(fine_hits, fine_uses, coarse_rate) as fine_rate,
    smooth_rate(word_hits, word_uses, fine_rate) as rate
from levels;
