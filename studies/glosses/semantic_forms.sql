-- The paper's five rules, from the syntactic relations of `logic_forms` to thematic and semantic
-- ones. The paper gives each rule's form and one example; the classes here are this study's.
with atoms as materialized (
    select logic_forms.*, concept, concepts.lexname
    from logic_forms
    left join inventory using (sense_key)
    left join concepts using (concept)
),

-- The referents of each argument: a conjunction refers to its members, and `nn` to its last noun.
referents as materialized (
    with simple_referents as (
        select synset_id, clause, arguments[1] as argument, position, predicate, concept, lexname
        from atoms
        where kind in ('NN', 'VB')
    ),

    group_members as (
        select
            synset_id,
            clause,
            arguments[1] as group_argument,
            unnest(if(kind = 'CC', arguments[2:], arguments[-1:])) as argument
        from atoms
        where kind in ('CC', 'nn')
    )

    select synset_id, clause, argument, position, predicate, concept, lexname from simple_referents
    union all
    select synset_id, clause, group_argument as argument, position, predicate, concept, lexname
    from group_members
    inner join simple_referents using (synset_id, clause, argument)
),

-- `cause` and its hyponyms, and the verbs whose glosses begin with it.
causative as (
    with cause as (
        select concept from inventory
        where lemma = 'cause' and pos = 'v'
    )

    select concept from cause
    union
    select concept from ancestry
    where target in (select cause.concept from cause)
    union
    select concept from concepts
    where pos = 'v' and regexp_matches(definition, '^(cause|make)\b')
),

syntactic (synset_id, clause, rule, link, head, dependent) as (
    select synset_id, clause, 'subject', null, arguments[1], arguments[2]
    from atoms
    where kind = 'VB'
    union all
    select synset_id, clause, 'object', null, arguments[1], arguments[3]
    from atoms
    where kind = 'VB'
    union all
    select synset_id, clause, 'preposition', predicate, arguments[1], arguments[2]
    from atoms
    where kind = 'IN'
    union all
    select synset_id, clause, 'complex_nominal', null, arguments[-1], unnest(arguments[2:-2])
    from atoms
    where kind = 'nn'
),

pairs as materialized (
    select
        syntactic.synset_id,
        syntactic.clause,
        rule,
        link,
        governor.position as head_position,
        governor.predicate as head,
        governor.concept as head_concept,
        governor.lexname as head_file,
        governed.position as dependent_position,
        governed.predicate as dependent,
        governed.concept as dependent_concept,
        governed.lexname as dependent_file
    from syntactic
    inner join referents as governor
        on
            syntactic.synset_id = governor.synset_id
            and syntactic.clause = governor.clause
            and syntactic.head = governor.argument
    inner join referents as governed
        on
            syntactic.synset_id = governed.synset_id
            and syntactic.clause = governed.clause
            and syntactic.dependent = governed.argument
),

-- A wordnet relation between any noun senses of the two words, from the dependent to the head.
wordnet_relations as (
    with links as (
        select concept, target, 'kind_of' as relation from ancestry
        where distance <= 2
        union all
        select target, concept, 'has_kind' as relation from ancestry
        where distance <= 2
        union all
        select
            concept,
            target,
            if(
                ends_with(relation, 'holonym'),
                split_part(relation, '_', 1) || '_of',
                'has_' || split_part(relation, '_', 1)
            ) as relation
        from pointers
        where ends_with(relation, 'holonym') or ends_with(relation, 'meronym')
    )

    select head, dependent, min(relation) as relation
    from
        (
            select distinct head, dependent from pairs
            where rule in ('preposition', 'complex_nominal')
        ) as word_pairs
    inner join inventory as dependent_sense
        on word_pairs.dependent = dependent_sense.lemma and dependent_sense.pos = 'n'
    inner join links on dependent_sense.concept = links.concept
    inner join inventory as head_sense
        on word_pairs.head = head_sense.lemma and links.target = head_sense.concept
    group by head, dependent
)

select
    synset_id,
    clause,
    rule,
    case
        when rule = 'subject'
            then case
                when head_concept in (select concept from causative) then 'agent'
                when
                    head_file in ('verb.cognition', 'verb.emotion', 'verb.perception')
                    then 'experiencer'
                when
                    head_file not in ('verb.stative', 'verb.change')
                    and dependent_file in ('noun.person', 'noun.group', 'noun.animal', 'noun.Tops')
                    then 'agent'
                else 'theme'
            end
        when rule = 'object'
            then case
                when head_file = 'verb.creation' then 'result'
                when
                    head_file in ('verb.change', 'verb.contact', 'verb.consumption', 'verb.body')
                    then 'patient'
                when head_file in ('verb.cognition', 'verb.communication') then 'topic'
                else 'theme'
            end
        when
            wordnet_relations.relation is not null
            and coalesce(link, 'of') in ('of', 'in', 'from', 'with')
            then wordnet_relations.relation
        when dependent_file = 'noun.time' then 'time'
        when link in ('in', 'with') and dependent in ('manner', 'way', 'fashion') then 'manner'
        when link in ('from', 'out_of', 'off') then 'source'
        when
            link in ('to', 'into', 'onto', 'toward', 'towards')
            then if(starts_with(dependent_file, 'verb'), 'purpose', 'goal')
        when link = 'for' then if(dependent_file = 'noun.person', 'beneficiary', 'purpose')
        when
            link in ('with', 'by')
            and dependent_file in ('noun.artifact', 'noun.body', 'noun.substance')
            then 'instrument'
        when
            link = 'by'
            then if(dependent_file in ('noun.person', 'noun.group', 'noun.Tops'), 'agent', 'means')
        when link in ('because', 'because_of') then 'cause'
        when dependent_file = 'noun.substance' and coalesce(link, 'of') = 'of' then 'material'
        when
            dependent_file = 'noun.location'
            or (
                link in ('in', 'on', 'at', 'over', 'under', 'near', 'through', 'between')
                and dependent_file in ('noun.artifact', 'noun.object', 'noun.body')
            )
            then 'location'
        when
            head_file in ('noun.act', 'noun.process', 'noun.event') and coalesce(link, 'of') = 'of'
            then 'theme'
        else 'related'
    end as relation,
    head,
    dependent,
    head_position,
    dependent_position
from pairs
left join wordnet_relations using (head, dependent)
union all
select
    atoms.synset_id,
    atoms.clause,
    'adjunct' as rule,
    'attribute' as relation,
    referents.predicate as head,
    atoms.predicate as dependent,
    referents.position as head_position,
    atoms.position as dependent_position
from atoms
inner join referents
    on
        atoms.synset_id = referents.synset_id
        and atoms.clause = referents.clause
        and atoms.arguments[1] = referents.argument
where kind in ('JJ', 'RB')
order by synset_id, clause, head_position, dependent_position, rule;
