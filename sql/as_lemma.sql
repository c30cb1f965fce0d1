-- The lemma that `text` spells. An unknown word is only normalized by `spelled`.
create or replace temp macro as_lemma(text) as
coalesce(find_spelling(spelled(text), null), spelled(text));
