CREATE EXTENSION pg_trgm;
SELECT show_trgm('Silver-birch, no. 7'), show_trgm('a a a'), show_trgm(''), show_trgm('?!'), show_trgm(NULL);
CREATE TABLE plant (id int, name varchar(60));
SELECT create_distributed_table('plant', 'id');
INSERT INTO plant VALUES (1, 'silver birch'), (2, 'Downy Birch'), (3, 'birchwood fern'), (4, 'common beech'), (5, ''), (6, NULL),
    (7, 'the birch by the other birches'), (8, 'bir ch');
SELECT id, similarity(name, 'birch'), name <-> 'birch', name % 'birch' FROM plant ORDER BY 1;
SELECT id, word_similarity('birch', name), 'birch' <<-> name, name <->> 'the birches', 'birch' <% name, name %> 'beach' FROM plant ORDER BY 1;
SELECT id, strict_word_similarity('birch', name), 'birch' <<<-> name, name <->>> 'the birches', 'birch' <<% name, name %>> 'beach' FROM plant ORDER BY 1;
SELECT name FROM plant ORDER BY name <-> 'silver beech', id LIMIT 2;
SELECT a.id, b.id FROM plant a JOIN plant b ON a.name % b.name AND a.id < b.id ORDER BY 1, 2;

-- A prepared statement sees each new threshold, on every shard.
SHOW pg_trgm.similarity_threshold;
PREPARE near AS SELECT count(*) FILTER (WHERE name % 'birch'), count(*) FILTER (WHERE 'birch' <% name),
    count(*) FILTER (WHERE 'birch' <<% name), 'birch' % 'beech', show_limit() FROM plant;
EXECUTE near;
SET pg_trgm.similarity_threshold = 0.1;
SET pg_trgm.word_similarity_threshold = 0.9;
SET pg_trgm.strict_word_similarity_threshold = 0.2;
EXECUTE near;
SELECT set_limit(0.5);
SHOW pg_trgm.similarity_threshold;
EXECUTE near;
RESET ALL;
EXECUTE near;
SET pg_trgm.similarity_threshold = 1.5;
SET pg_trgm.word_similarity_threshold = 'most';
SELECT set_limit(-1);
