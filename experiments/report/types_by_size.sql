-- The basic types that occur in a pair, ordered by the total frequency of their pairs.
with pair_members as (
    select unnest([type_a, type_b]) as basic_type, frequency
    from ambiguities
)

select basic_type, coalesce(max(name), basic_type) as name
from pair_members
left join basic_types using (basic_type)
group by basic_type
order by sum(frequency) desc, basic_type asc;
