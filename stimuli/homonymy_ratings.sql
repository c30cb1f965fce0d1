-- The labelled rating of each requested lemma, from 0 to 9: how likely speakers are to know two
-- unrelated meanings. One row per labelled lemma, unless the user has regrouped its senses.
select lemma, homonymy_rating
from word_labels
where
    $lemma_filter
    and lemma not in (
        select overridden_links.lemma from overridden_links
        where is_regrouped and n_names = 0
    );
