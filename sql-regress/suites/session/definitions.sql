-- Defaults, checks and indexes are spelt as PostgreSQL spells them, which schema tools compare.
CREATE TABLE x (
    a timestamp DEFAULT CURRENT_TIMESTAMP,
    b timestamptz DEFAULT current_timestamp(3),
    c date DEFAULT CURRENT_DATE,
    d timestamp DEFAULT localtimestamp,
    e timestamp DEFAULT (now() AT TIME ZONE 'utc'),
    f text DEFAULT current_user,
    g numeric(10,2) DEFAULT 0,
    h numeric DEFAULT 0.00,
    i varchar(5) DEFAULT 'x',
    j char(2) DEFAULT 'x',
    k bigint DEFAULT 0,
    l float8 DEFAULT 1.5,
    m int[] DEFAULT ARRAY[]::int[],
    n text[] DEFAULT ARRAY['a','b'],
    o jsonb DEFAULT '[]'::jsonb,
    p timestamptz DEFAULT now() + interval '1 day',
    q varchar(10) DEFAULT NULL,
    r bigint DEFAULT extract(epoch FROM now()),
    s smallint DEFAULT 0,
    t timestamp DEFAULT now(),
    u text DEFAULT md5(random()::text),
    v bigint DEFAULT 5000000000,
    w real DEFAULT 0,
    y varchar(9) DEFAULT 'a'::varchar,
    z time DEFAULT localtime,
    aa int DEFAULT -5,
    ab date DEFAULT '2020-01-01',
    ac bigint DEFAULT -1,
    ad int,
    ae text,
    af bool,
    CHECK (ad BETWEEN 1 AND 5),
    CHECK (ae LIKE '%@%'),
    CHECK (ae ~* '^a'),
    CHECK (ae NOT LIKE 'x'),
    CHECK (i <> ''),
    CHECK (char_length(i) >= 2),
    CHECK (trim(ae) <> ''),
    CHECK (g >= 0),
    CHECK (k > 0),
    CHECK (s IN (1,2)),
    CHECK (l > 0),
    CHECK (CASE WHEN af THEN ad > 0 ELSE ad IS NULL END),
    CHECK (CASE ad WHEN 1 THEN true ELSE af END),
    CHECK (ae IN ('a','b')),
    CHECK (i NOT IN ('a','b')),
    CHECK (ad = ANY (ARRAY[1,2])),
    CHECK (ad = ANY ('{1,2}')),
    CHECK (af IS TRUE),
    CHECK (af IS NOT FALSE),
    CHECK (NOT af OR ad > 0),
    CHECK (jsonb_typeof(o) = 'array'),
    CHECK (o ? 'a'),
    CHECK (o->>'a' IS NOT NULL),
    CHECK (m[1] > 0),
    CHECK (greatest(ad, 1) < 9),
    CHECK (nullif(ad, 0) > 0),
    CHECK (coalesce(k, 0) >= 0),
    CHECK (c <= CURRENT_DATE),
    CHECK (a < d),
    CHECK (c < a),
    CHECK ((ad IS NULL) <> (ae IS NULL)),
    CHECK (num_nonnulls(ad, ae) = 1),
    CHECK (position('a' in ae) > 0),
    CHECK (substring(ae from 1 for 2) = 'ab'),
    CHECK (ae = lower(ae)),
    CHECK (lower(i) = i),
    CHECK (extract(year FROM c) > 2000),
    CHECK (g = ad * h),
    CHECK (ad NOT BETWEEN 7 AND 8),
    CHECK (ae ILIKE 'a'),
    CHECK (ad IS NOT DISTINCT FROM 1),
    CHECK (k <> ad),
    CHECK (j IN ('a', 'b')),
    CHECK (cardinality(m) > 0),
    CHECK (-ad < 0),
    CHECK (s > 0),
    CHECK (k IN (1, 2))
);
CREATE INDEX ON x (lower(i));
CREATE INDEX ON x ((o->>'a'));
CREATE INDEX ON x ((a::date));
CREATE INDEX ON x (date_trunc('day', a));
CREATE INDEX ON x (coalesce(ad, 0), (ad + 1)) WHERE af AND ae IS NULL;
CREATE INDEX ON x (ad) WHERE i = 'a';
CREATE INDEX ON x (ad) WHERE af = true;
SELECT conname, pg_get_constraintdef(oid), pg_get_constraintdef(oid, true) FROM pg_constraint WHERE conrelid = 'x'::regclass;
SELECT adnum, pg_get_expr(adbin, adrelid), pg_get_expr(adbin, adrelid, true) FROM pg_attrdef WHERE adrelid = 'x'::regclass;
SELECT pg_get_indexdef(indexrelid), pg_get_indexdef(indexrelid, 0, true) FROM pg_index WHERE indrelid = 'x'::regclass;

-- A default partition takes what the others leave.
CREATE TABLE by_range (n int) PARTITION BY RANGE (n);
CREATE TABLE low PARTITION OF by_range FOR VALUES FROM (MINVALUE) TO (1);
CREATE TABLE high PARTITION OF by_range FOR VALUES FROM (5) TO (9);
CREATE TABLE between_them PARTITION OF by_range DEFAULT;
CREATE TABLE by_list (n int) PARTITION BY LIST (n);
CREATE TABLE odd PARTITION OF by_list FOR VALUES IN (1, 3);
CREATE TABLE others PARTITION OF by_list DEFAULT;
SELECT relname, pg_get_partition_constraintdef(oid) FROM pg_class WHERE relispartition;
