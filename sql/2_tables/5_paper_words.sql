-- The 48 nouns on which Utt & Padó (2011, Table 6) test π, which they drew from the literature.
create table paper_words (lemma varchar, class varchar);
comment on table paper_words is 'One row per noun of the test set of Utt & Padó 2011.';
comment on column paper_words.class is 'hom for a homonym, poly for a polyseme.';

insert into paper_words
select
    unnest([
        'ball', 'bank', 'board', 'chapter', 'china', 'degree', 'fall', 'fame', 'plane', 'plant',
        'pole', 'post', 'present', 'rest', 'score', 'sentence', 'spring', 'staff', 'stage',
        'table', 'term', 'tie', 'tip', 'tongue'
    ]) as lemma,
    'hom' as class
union all
select
    unnest([
        'bottle', 'chicken', 'church', 'classification', 'construction', 'cup', 'development',
        'fish', 'glass', 'improvement', 'increase', 'instruction', 'judgment', 'lamb',
        'management', 'newspaper', 'painting', 'paper', 'picture', 'pool', 'school', 'state',
        'story', 'university'
    ]) as lemma,
    'poly' as class;
