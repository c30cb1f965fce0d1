-- The ratings on which the shares of rated words rest. One row per sense of such a word.
create or replace view ratings_in_force as
select source, lemma, sense_key, share, n, n_raters, effective_n
from sense_ratings
semi join settings on source = frequency_source;

comment on view ratings_in_force is
'One row per sense of a word that is rated in settings.frequency_source.';
