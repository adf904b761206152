import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Logger, run, runMigrations } from "graphile-worker";
import { Pool } from "pg";
import PgBoss from "pg-boss";

const JOBS = 40;
const numbers = Array.from({ length: JOBS }, (_, n) => n);
const pool = new Pool();
pool.on("error", assert.ifError);
pool.on("connect", (client) => client.on("error", assert.ifError));
after(() => pool.end());

async function distribute(table, column) {
  if (process.env.DISTRIBUTE === "true") {
    await pool.query("SELECT create_distributed_table($1, $2)", [table, column]);
  }
}

// Resolves with the numbers in order, once there are enough of them.
function collector() {
  const seen = [];
  let add;
  const all = new Promise((resolve) => {
    add = (n) => seen.push(n) === JOBS && resolve(seen.toSorted((a, b) => a - b));
  });
  return { add, all };
}

test("graphile-worker is woken by a notification, and works each job once", async () => {
  const logger = new Logger(() => (level, message) => assert.notEqual(level, "error", message));
  await runMigrations({ pgPool: pool, logger });
  await distribute("graphile_worker._private_jobs", "id");

  const done = collector();
  const runner = await run({
    pgPool: pool,
    logger,
    concurrency: 4,
    pollInterval: 600_000,
    noHandleSignals: true,
    taskList: { count: ({ n }) => done.add(n) },
  });
  await new Promise((resolve) => setTimeout(resolve, 500));
  await runner.addJob("count", { n: -1 }, { jobKey: "first", runAt: new Date(Date.now() + 3_600_000) });
  for (const n of numbers) {
    await runner.addJob("count", { n }, { jobKey: n === 0 ? "first" : undefined, queueName: n % 4 ? undefined : "serial" });
  }

  assert.deepEqual(await done.all, numbers);
  await runner.stop();
});

test("pg-boss works each job once, and retries one that fails", async () => {
  const boss = new PgBoss({ db: { executeSql: (text, values) => pool.query(text, values) } });
  boss.on("error", assert.ifError);
  await boss.start();
  await boss.createQueue("count");
  await distribute("pgboss.job", "id");

  await boss.insert(numbers.slice(1).map((n) => ({ name: "count", data: { n } })));
  const flaky = await boss.send("count", { n: 0 }, { retryLimit: 1, singletonKey: "zero", singletonSeconds: 3600 });
  const [first] = await boss.fetch("count", { batchSize: JOBS }).then((jobs) => {
    const ids = jobs.map((job) => job.id);
    return boss.fail("count", ids).then(() => jobs.filter((job) => job.id === flaky));
  });
  assert.equal(first.data.n, 0);

  const done = collector();
  for (let worker = 0; worker < 3; worker++) {
    await boss.work("count", { batchSize: 5, pollingIntervalSeconds: 0.5 }, async (jobs) => {
      jobs.forEach((job) => done.add(job.data.n));
    });
  }
  assert.deepEqual(await done.all, numbers);
  await boss.maintain();
  await boss.stop();
  assert.equal((await boss.getJobById("count", flaky)).retryCount, 1);
});
