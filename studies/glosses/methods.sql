-- The prediction of each of the paper's methods for each word. A method selects the sense with its
-- highest score, and abstains below its `threshold`. `priority` is the paper's order: heuristics,
-- then density, then counts. The first sense is the fallback.
create or replace temp view method_predictions as
with methods (priority, method, feature, threshold) as (
    values
        (1, 'hypernyms', 'hypernym', 0),
        (2, 'hypernyms', 'ancestor', 0),
        (3, 'collocations', 'collocations', 0),
        (4, 'lexical_relations', 'pointer', 0),
        (5, 'parallelism', 'parallelism', 0.5),
        (6, 'comments', 'comments', 0.5),
        (7, 'examples', 'examples', 1.2),
        (8, 'density', 'wide_density', 0.55),
        (9, 'counts', 'defining_bonds', 1),
        (10, 'counts', 'counts', 3)
),

-- Density is discounted for later senses, and also breaks the ties of the other methods.
eligible as (
    select candidates.*, coalesce(value, 0) - 0.2 * ln(sense_number) as density
    from candidates
    left join evidence on candidates."row" = evidence."row" and evidence.feature = 'wide_density'
    where is_eligible
),

scored as (
    select
        "row",
        synset_id,
        position,
        sense_number,
        priority,
        method,
        if(method = 'density', density, value) as strength,
        density
    from eligible
    inner join evidence using ("row")
    inner join methods using (feature)
    where strength >= threshold and n_senses > 1 and concept != glossed
    union all
    select
        "row",
        synset_id,
        position,
        sense_number,
        99 as priority,
        if(n_senses = 1, 'monosemous', 'first_sense') as method,
        0 as strength,
        0 as density
    from eligible
)

select
    synset_id,
    position,
    method,
    min(priority) as priority,
    min_by("row", (priority, -strength, -density, sense_number)) as "row"
from scored
group by synset_id, position, method;
