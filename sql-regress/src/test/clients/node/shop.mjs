import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { before, test } from "node:test";
import { Pool } from "pg";
import postgres from "postgres";

before(async () => {
  const sql = postgres();
  await sql`CREATE TYPE tier AS ENUM ('basic', 'gold')`;
  await sql`CREATE TABLE customer (id serial PRIMARY KEY, name text, tiers tier[], profile jsonb, joined timestamptz)`;
  await sql`CREATE TABLE purchase (customer int, number int, total numeric(10, 2), PRIMARY KEY (customer, number))`;
  if (process.env.DISTRIBUTE === "true") {
    await sql`SELECT create_distributed_table('customer', 'id')`;
    await sql`SELECT create_distributed_table('purchase', 'customer')`;
  }
  await sql.end();
});

test("postgres.js", async (context) => {
  const sql = postgres();
  context.after(() => sql.end());

  const ana = { name: "Ana", tiers: ["gold", "basic"], profile: { visits: [1, 2] }, joined: new Date(1e12) };
  const [{ id, ...stored }] = await sql`INSERT INTO customer ${sql(ana)} RETURNING *`;
  assert.deepEqual(stored, ana);

  const lines = Array.from({ length: 50 }, (_, n) => `${n}\t1\t${n}.5\n`);
  await pipeline(Readable.from(lines), await sql`COPY purchase FROM STDIN`.writable());
  const pages = [];
  for await (const page of sql`SELECT customer FROM purchase ORDER BY total DESC`.cursor(20)) {
    pages.push(page[0].customer);
  }
  assert.deepEqual(pages, [49, 29, 9]);

  await sql.begin(async (sql) => {
    const duplicate = sql.savepoint((sql) => sql`INSERT INTO purchase VALUES (${id}, 2, 0), (${id}, 1, 0)`);
    await assert.rejects(duplicate, { code: "23505", constraint_name: "purchase_pkey" });
    const pipelined = await Promise.all([1, 2].map((n) => sql`DELETE FROM purchase WHERE customer = ${n}`));
    assert.deepEqual(pipelined.map((result) => result.count), [1, 1]);
  });
});

test("node-postgres", async (context) => {
  const pool = new Pool({ max: 4 });
  context.after(() => pool.end());

  const text = "INSERT INTO purchase VALUES ($1, 9, $2) ON CONFLICT (customer, number) DO UPDATE SET total = purchase.total + $2";
  await Promise.all(Array.from({ length: 12 }, (_, n) => pool.query({ name: "add", text, values: [100 + (n % 2), 0.25] })));
  const { rows } = await pool.query(
    "SELECT array_agg(customer ORDER BY customer) AS customers, sum(total) FROM purchase WHERE customer = ANY($1)",
    [[100, 101, 102]],
  );
  assert.deepEqual(rows, [{ customers: [100, 101], sum: "3.00" }]);
});
