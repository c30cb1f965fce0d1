-- Synthetic inputs, sampled from the database so that they scale with it. The labels are arbitrary.
create temp view words as
select written_form as word, senses.rowid as id, hash(sense_key, round) % 900 as rt
from senses
cross join range(5) as rounds (round)
order by hash(sense_key, round);

-- The view is ordered, so each LIMIT is deterministic.
-- noqa: disable=AM09
copy (from words limit 10) to 'ten.csv';
copy (from words limit getvariable('n_rows')) to 'words.csv';
copy (from words limit 1000000) to 'million.csv';
-- noqa: enable=AM09
copy (
    from discourse_samples
    where "sample" = 'paper'
    order by all
) to 'sample.csv';
copy (select distinct lemma as word from senses) to 'lemmas.csv';

copy (
    select sense_key, if(is_name, sense_number, 0) as "cluster" from senses
    where pos = 'n' and hash(lemma) % 5 = 0
) to 'clusters.csv';

copy (
    select lemma, if(p_homonymous > 0.4, 'hom', 'poly') as class from homonymy
    where hash(lemma) % 5 = 0
) to 'labels.csv';

-- A lexical sample: the first 200 tokens of the ten most frequent nouns for each 100,000 rows.
copy (
    with noun_tokens as (
        select document_id, sentence, position, tokens.lemma, sense_key
        from tokens
        inner join token_senses using (document_id, position)
        where pos = 'n' and not is_name and tag_number = 1
    ),

    frequent_nouns as (
        select lemma from noun_tokens
        group by lemma
        order by count(*) desc, lemma
        limit getvariable('n_rows') // 10000
    ),

    instances as (
        from noun_tokens semi join frequent_nouns using (lemma)
        qualify row_number() over (partition by lemma order by document_id, position) <= 200
    )

    select
        format(
            '<lexelt item="{}.n"><instance id="{}.{}"><answer senseid="{}"/><context>{}</context>',
            instances.lemma, document_id, instances.position, sense_key,
            string_agg(
                if(tokens.position = instances.position, '<head>' || form || '</head>', form),
                ' ' order by tokens.position
            )
        )
    from instances
    inner join tokens using (document_id, sentence)
    group by instances.lemma, document_id, instances.position, sense_key
    order by all
) to 'sample.xml' (format csv, header false, quote '');

-- Running text: SemCor's first n_rows / 10 tokens.
copy (
    select string_agg(replace(form, '_', ' '), ' ' order by position)
    from (
        from tokens
        order by document_id, position limit getvariable('n_rows') // 10
    )
    group by document_id, sentence
    order by document_id, sentence
) to 'text.txt' (format csv, header false, quote '');
