-- Split a gloss of WordNet's database files into its definition and its examples.
-- A regular gloss is `definition; "example"; "example"`, and takes the fast path. The others have
-- attributions, usage notes, quoted phrases in the definition, or unbalanced quotes.
create or replace temp macro is_regular_gloss(gloss) as
if(
    contains(gloss, '"'),
    regexp_full_match(gloss, '[^"]*[^";:,\s](; "[^"]*[^"; ]")+[;\s]*'),
    not regexp_matches(gloss, '[;:,\r] *$')
) and not starts_with(ltrim(gloss), ';');

-- Restore the opening quote in `; drop names"` and the separator in `"one"two"`.
-- The quote in `I"m` is an apostrophe.
create or replace temp macro repair_quotes(gloss) as
regexp_replace(
    regexp_replace(
        regexp_replace(gloss, '(\w)"(m|s|t|d|re|ve|ll) ', '\1''\2 ', 'g'),
        '^([^"]*[;:] |.*"; )(\w[^";]*[\w.!?])"(;|\s*$)',
        '\1"\2"\3'
    ),
    '(; "[^";]*\w)"(\w[^";]*"(?:;|\s*$))', '\1"; "\2'
);

-- The text before the first example. A quoted phrase belongs to it if it is in parentheses,
-- follows an introduction such as `as in`, or is the subject or another part of a clause.
create or replace temp macro extract_gloss_head(gloss) as
regexp_extract(
    gloss,
    '^(?:\([^();]*\)'
    || '|\b(?:as|as in|as in e\.g\.,?|phrase|expression|term|word) '
    || '"[^";]*"(?: (?:or|and) "[^";]*")*'
    || '|"[^";]*"(?: (?:or|and) "[^";]*")* (?:is|are|means) '
    || '|\w "[^";]*",? \w'
    || '|[^"])*'
);

create or replace temp macro extract_gloss_tail(gloss) as
substr(gloss, length(extract_gloss_head(gloss)) + 1);

-- Each `; "` starts an example, even if the previous one lacks its closing quote.
create or replace temp macro delimit_examples(tail) as
regexp_replace(tail, ';\s*"([^\s;])', chr(31) || '"\1', 'g');

-- Clauses among the examples that continue the definition, such as (`plenty' is nonstandard).
-- An attribution starts with a dash or a capital, or follows its example without a semicolon.
create or replace temp macro extract_usage_notes(tail) as
list_transform(
    regexp_extract_all(
        regexp_replace(delimit_examples(tail), '"[^"\x1f]*"?', '"', 'g'),
        '[;"]\s*\([`a-z][^"\x1f]*\)|;\s*[a-z][^";\x1f]*'
    ),
    lambda note: trim(note, '"; ' || chr(13))
);

create or replace temp macro extract_definition(gloss, is_regular) as
case
    when is_regular then trim(split_part(gloss, '; "', 1))
    else array_to_string(
        list_prepend(
            regexp_replace(
                ltrim(extract_gloss_head(repair_quotes(gloss)), '; '),
                '(?:[;:,\s]|\be\.g\.)+$', ''
            ),
            extract_usage_notes(extract_gloss_tail(repair_quotes(gloss)))
        ),
        '; '
    )
end;

create or replace temp macro extract_examples(gloss, is_regular) as
case
    when not contains(gloss, '"') then []
    when is_regular then list_slice(string_split(gloss, '"'), 2, -1, 2)
    else list_filter(
        list_transform(
            regexp_extract_all(
                delimit_examples(extract_gloss_tail(repair_quotes(gloss))), '"([^"\x1f]*)"?', 1
            ),
            lambda example: trim(example, '; ' || chr(13))
        ),
        lambda example: regexp_matches(example, '[\pL\pN]')
    )
end;
