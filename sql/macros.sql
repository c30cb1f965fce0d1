-- Normalize text to the form of a lemma in a sense key: lower case, underscores for spaces, no
-- outer spaces, straight apostrophes. These macros are temporary, and are not stored in the file.
create or replace temp macro spelled(text) as
replace(
    trim(regexp_replace(lower(nfc_normalize(text)), '[\s\pZ_\x{feff}\x{200b}]+', '_', 'g'), '_'),
    '’', ''''
);

-- Only Latin and Greek letters lose their accents. In other scripts, marks distinguish words.
create or replace temp macro remove_accents(text) as
case
    when regexp_matches(text, '[^\p{Latin}\p{Greek}\PL]') then text
    else strip_accents(replace(replace(replace(text, 'æ', 'ae'), 'œ', 'oe'), 'ß', 'ss'))
end;

-- A key that is equal for the spelling variants of a lemma. It ignores hyphen versus space, the
-- type of apostrophe, accents, ligatures, full-width letters, and Hebrew and Arabic vowel marks.
create or replace temp macro get_spelling_key(lemma) as
case
    -- ASCII without a backtick needs only its hyphens replaced, which is much faster.
    when regexp_full_match(lemma, '[ -_a-~]*') then regexp_replace(lemma, '[-_]+', '_', 'g')
    else remove_accents(
        translate(
            regexp_replace(
                regexp_replace(
                    replace(replace(lemma, 'ﬁ', 'fi'), 'ﬂ', 'fl'), '[\p{Pd}_]+', '_', 'g'
                ),
                '[\x{ad}\x{200c}-\x{200f}\x{591}-\x{5c7}\x{640}\x{64b}-\x{65f}\x{670}]', '', 'g'
            ),
            '‘ʼ`´׳ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ',
            repeat(chr(39), 5) || 'abcdefghijklmnopqrstuvwxyz'
        )
    )
end;

-- Unpointed Hebrew writes the vowels o and u with a letter.
create or replace temp macro add_vowel_letters(lemma) as
regexp_replace(lemma, '([^ו][\x{591}-\x{5c7}]*)[\x{5b9}\x{5bb}]', '\1ו', 'g');

-- The stem of each word: its first five letters, after removing a plural s. This is approximate,
-- but DuckDB's stemmer requires an extension.
create or replace temp macro extract_stems(text) as
list_transform(
    regexp_extract_all(text, '[a-z]{3,}'),
    lambda word: left(regexp_replace(word, '([^s])s$', '\1'), 5)
);
