-- The synsets whose words give offence. One row per synset.
-- A gloss must say so of the word, as in "offensive term for", and not of the thing, as in "the
-- offensive team".
with labelled as (
    select source_id as synset_id
    from relations
    inner join senses on relations.target_id = senses.synset_id
    where
        relation in ('usage_domain', 'exemplifies')
        and lemma in ('disparagement', 'ethnic_slur', 'obscenity')
),

glossed as (
    select synset_id
    from synsets
    where
        regexp_matches(
            definition,
            format(
                '\b{0}\b\)?( \w+){{0,2}} {1} (for|of address|to|used)\b'
                || '|\([^)]*\b{0}( [^)]*slang)?\)'
                || '|term .*(considered|regarded as) {0}|term of (abuse|contempt|disparagement)',
                '(offensive|obscene|derogatory|disparaging|pejorative|pejoratively|vulgar|coarse'
                || '|insulting|contemptuous|abusive|ethnic slur)',
                '(terms?|names?|words?|slang|expression|reference|epithet)'
            )
        )
),

marked as (
    select synset_id, 'label' as marked_by from labelled
    union all
    select synset_id, 'gloss' as marked_by from glossed
),

-- A word that is marked in half of its senses is no politer where it names a kind of person.
rude_words as (
    select lemma
    from senses
    where lemma in (select own.lemma from senses as own semi join marked using (synset_id))
    group by lemma
    having avg((synset_id in (select marked.synset_id from marked))::int) >= 0.5
),

named as (
    select synset_id
    from synsets
    inner join senses using (synset_id)
    semi join rude_words using (lemma)
    anti join marked using (synset_id)
    where lexname = 'noun.person' and starts_with(name, lemma || '.') and not is_name
)

select synset_id, max(marked_by) as marked_by
from (
    select * from marked
    union all
    select synset_id, 'word' as marked_by from named
) as found
group by synset_id
order by synset_id;
