-- Assign the interlingual identifiers of WordNet 3.0, whose files do not state them. An ILI is `i`
-- plus the synset's rank by part of speech (a, r, v, n) and offset: 00001740-n is i35545.
-- Adding or removing a synset shifts the ranks, so a copy with other synset counts gets no ILIs.
create temp table synset_ranks as
select synset_id, row_number() over (order by strpos('arvn', pos), synset_id) as synset_rank
from staged_synsets
where (
    select list(synset_count order by pos) = [18156, 82115, 3621, 13767]  -- a, n, r, v
    from (
        select pos, count(*) as synset_count from staged_synsets
        group by pos
    )
);

update staged_synsets
set ili = 'i' || synset_rank
from synset_ranks
where staged_synsets.synset_id = synset_ranks.synset_id;
