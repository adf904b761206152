-- Regular expressions that need backtracking, flags, and brackets.
SELECT regexp_replace('1234567', '(\d)(?=(\d{3})+$)', '\1,', 'g'), regexp_replace('aab bcc', '(.)\1', '<\1>', 'g'), 'pass1' ~ '^(?=.*\d)(?!.*\s).{5,}$', regexp_match('x=1 y=2', '(?<=y=)\d'), regexp_split_to_array('oneTwoThree', '(?=[[:upper:]])');
SELECT regexp_replace('an ant pan', '\man', '_', 'g'), regexp_replace('an ant pan', 'an\M', '_', 'g'), 'a b' ~ '[[:<:]]b[[:>:]]', substring('abcd!' FROM '(?:a|ab|abcd|abc)(?!x)'), 'É' ~* '(?=é).';
SELECT regexp_like('ab', 'a b # c', 'x'), regexp_like('a.b', 'A.b', 'qi'), regexp_like('axb', 'a.b', 'q'), 'AB' ~ '(?i)ab', E'a\n' ~ 'a$', E'a\n' ~ '(?=a)a$', regexp_count(E'a\nb', '^.$', 1, 'n'), regexp_like(E'\n', '[^a]', 'n');
SELECT ']' ~ '[]a]', '-' ~ '[a-]', '-' ~ '[-a]', 'b' ~ '[^]a]', '[' ~ '[[]', '&' ~ '(?=.)[a&&b]', '5' ~ '[\d_]', '(?=' ~ '^[(?=]+$', '{' ~ '{', 'a{,' ~ 'a{,', 'A' ~ '\x41', '😀' ~ '^[😀]$', '!' ~ '[[:punct:]]', 'a' ~ '[\--z]', '.' ~ '[+-/]';
SELECT 'a' ~ 'a{256}';
SELECT 'a' ~ 'a++';
SELECT 'a' ~ '[a';
SELECT 'a' ~ '\p';
SELECT 'a' ~ '((a{255}){255}){255}';
SELECT substring('foobar' SIMILAR '%#"o_b#"%' ESCAPE '#'), substring('foobar' FROM '#"o_b#"%' FOR '#');
