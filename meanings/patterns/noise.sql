-- Delete the patterns that only reflect where the wordnet files two similar senses. A pattern with
-- a shipped name has been judged real, and is kept. So are all patterns of a lexicon without links.
delete from named_patterns
where $has_links and not has_shipped_name and pattern_id in (
    with narrowest_classes as (
        select pattern_id, side, max_by(lexname, class) as lexname
        from covering_classes
        inner join class_synsets using (class)
        where coverage >= 0.75
        group by pattern_id, side
    )

    -- The senses of one side share no class below the top of the hierarchy, or both sides are in
    -- one lexicographer file.
    select pattern_id from narrowest_classes
    group by pattern_id
    having bool_or(lexname = 'noun.Tops') or count(distinct lexname) = 1
    union all
    -- The links are neither mostly metaphors nor mostly metonymies.
    select pattern_id from noun_pattern_pairs
    group by pattern_id
    having avg(p_metaphor::decimal(4, 3)) between 0.35 and 0.65
    union all
    select pattern_id from selected_patterns
    where strength < $min_strength
);
