-- eXtended WordNet is based on WordNet 2.0, so its glosses are matched by definition text.
create temp table gold_logic_forms as
with gold_definitions as (
    select pos, spelled(definition) as text, first(forms order by forms) as gold
    from gold_logic
    where len(forms) > 0 and list_contains(getvariable('parts_of_speech'), pos)
    group by pos, text
)

select synset_id, gold
from synsets
inner join gold_definitions
    on synsets.pos = gold_definitions.pos and spelled(synsets.definition) = gold_definitions.text;
