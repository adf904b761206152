-- The whole match is settled first, and then each part takes its share from left to right.
CREATE TABLE trial (no serial, subject text, pattern text);
SELECT create_distributed_table('trial', 'no');
INSERT INTO trial (subject, pattern) VALUES
  ('Drs Vega', '^(Dr|Drs)\s*(.*)$'),
  ('25km/h', '(\d+)(k|km)(.*)'),
  ('seashore', '(sea|seas)(hore|shore)'),
  ('abcd', '(?:a|ab)(?:bc)?(.*)'),
  ('lot 4711 sold', '(.*?)(\d+)(.*)'),
  ('lot 4711 sold', '(?:(.*?)(\d+)(.*)){1,1}'),
  ('lot 4711 sold', '(.*)(\d+)(.*)'),
  ('<b>x</b><b>y</b>', '<b>(.*?)</b>'),
  ('<b>x</b><b>y</b>', '\s*<b>(.*?)</b>'),
  ('aaab', 'a+?|a+b'),
  ('aaab', '(a+?)(a*)'),
  ('aaab', '(a{2})(a*?)'),
  ('xyxyx', '(xy|x)*'),
  ('xyxyx', '(x.*?)+'),
  ('xyxyx', '(x.*?)*'),
  ('xyxyx', '(x.*){2}'),
  ('xyxyx', '(x.?){0,2}(.*)'),
  ('q', '(z*)*'),
  ('q', '(z*?)*'),
  ('q', '(z){0}q'),
  ('ab', '((a)|(b))+'),
  ('tock tock tick', '(\w+) \1'),
  ('nanana', '^(\w+)\1+$'),
  ('nanan', '^(\w+)\1+$'),
  ('aabbc', '((.)\2)*'),
  ('b', '(a)?b\1*'),
  ('7 kg, 12 m', '(\d+)(?= m)'),
  ('7 kg, 12 m', '(?<!\d)(\d)(?!\s)'),
  ('7 kg, 12 m', '(?<=\d+ )(\w+)(?=(,))'),
  ('reread read', '\m(read)\M.*'),
  ('a.b', '***=a.b'),
  ('A b', '(?ix) a \  b # the rest is a comment'),
  ('a]-b', '([]a-]+)(?#then)([^\W\d])'),
  ('A{x}', '(\101)({x})'),
  ('🌲🌲x', '^(.)\1(.)$');
SELECT no, regexp_match(subject, pattern), regexp_replace(subject, pattern, '[\&]', 'g') FROM trial ORDER BY no;

SELECT regexp_matches(E'one\ntwo\n', '^(\w*)$', 'gn');
SELECT regexp_match(E'a\nb', 'a[^x]b', 'n'), regexp_match(E'a\nb', 'a\Db', 'n'), regexp_match('Ab aB', '(\w+) \1', 'i');
SELECT substring('a-b-c' SIMILAR '%#"-%#"' ESCAPE '#'), substring('aab' SIMILAR '(a|aa)#"%#"' ESCAPE '#');
SELECT regexp_substr('abc', 'b', 1, 1, '', 1), regexp_instr('abc', 'b', 1, 1, 1, '', 1);
SELECT regexp_instr('abc', 'b', 1, 1, 2);
SELECT regexp_count(repeat('ab', 50000), '(a|b)'), length((regexp_match(repeat('ab', 50000), '^((ab)*)$'))[1]);
SELECT repeat('a', 5000) ~ '^(a*)*b';

SELECT 'x' ~ '^*';
SELECT 'x' ~ 'x{2}{3}';
SELECT 'x' ~ 'x{3,2}';
SELECT 'x' ~ 'x{3';
SELECT 'x' ~ '(x\1)';
SELECT 'x' ~ '[z-a]';
SELECT 'x' ~ '[a-c-e]';
SELECT 'x' ~ '[[:word:]-z]';
SELECT 'x' ~ '\q';
SELECT 'x' ~ '(?z)x';

-- Text that only some matches need, or need in another case, rules nothing out.
SELECT t, t ~ 'x(abc)?y' AS optional, t ~ 'x(abc|)y' AS either, t ~ 'x(?!abc)' AS unless, t ~ '(?i)XABC' AS any_case, t ~ 'x(abc){1,2}y' AS needed,
    regexp_replace(t, 'b(c)y', '\1') AS replaced
FROM (VALUES ('xy'), ('xabcy'), ('-xabcabcy'), ('')) AS given (t);
