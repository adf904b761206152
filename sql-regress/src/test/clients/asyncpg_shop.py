import asyncio
import os
from datetime import date, timedelta
from decimal import Decimal
from unittest import IsolatedAsyncioTestCase, main

import asyncpg


class ShopTest(IsolatedAsyncioTestCase):
    async def test_shop(self):
        async with asyncpg.create_pool(min_size=2, max_size=4) as pool:
            async with pool.acquire() as connection:
                await self.define(connection)
                await self.write_and_read_own_types(connection)
                await self.copy_and_page(connection)
                await self.fail_in_savepoint(connection)
            raise_all = "UPDATE purchase SET total = total + 1 WHERE customer = $1"
            await asyncio.gather(*(pool.execute(raise_all, n % 2) for n in range(10)))
            self.assertEqual(await pool.fetchval("SELECT sum(total) FROM purchase WHERE customer < 2"), Decimal("10.25"))
            with self.assertRaises(TimeoutError):
                await pool.execute("SELECT pg_sleep(60)", timeout=0.1)
            self.assertEqual(await pool.fetchval("SELECT count(*) FROM purchase"), 100)

    async def define(self, connection):
        await connection.execute("""
            CREATE TYPE tier AS ENUM ('basic', 'gold');
            CREATE TYPE address AS (city text, zip int);
            CREATE DOMAIN grace AS interval CHECK (VALUE > '0');
            CREATE TABLE customer (id bigint PRIMARY KEY, tiers tier[], home address, grace grace, born date);
            CREATE TABLE purchase (customer bigint, number int, total numeric(10, 2), PRIMARY KEY (customer, number))""")
        if os.environ["DISTRIBUTE"] == "true":
            await connection.execute("SELECT create_distributed_table('customer', 'id')")
            await connection.execute("SELECT create_distributed_table('purchase', 'customer')")

    async def write_and_read_own_types(self, connection):
        rows = [(n, ["gold", "basic"], ("Lima", n), timedelta(days=n), date(2000, 1, n)) for n in range(1, 9)]
        await connection.executemany("INSERT INTO customer VALUES ($1, $2, $3, $4, $5)", rows)
        found = await connection.fetch("SELECT * FROM customer WHERE id = ANY($1) ORDER BY id", [2, 7])
        self.assertEqual([tuple(row) for row in found], [rows[1], rows[6]])
        self.assertEqual(found[0]["home"]["city"], "Lima")

    async def copy_and_page(self, connection):
        await connection.copy_records_to_table("purchase", records=[(n, 1, Decimal(n) / 4) for n in range(100)])
        async with connection.transaction(isolation="repeatable_read", readonly=True):
            pages = connection.cursor("SELECT customer FROM purchase WHERE total >= $1 ORDER BY 1", 5, prefetch=7)
            self.assertEqual([row[0] async for row in pages], list(range(20, 100)))

    async def fail_in_savepoint(self, connection):
        async with connection.transaction():
            with self.assertRaises(asyncpg.UniqueViolationError) as caught:
                async with connection.transaction():
                    await connection.execute("INSERT INTO customer (id) VALUES (100), (1)")
            self.assertEqual(await connection.fetchval("SELECT max(id) FROM customer"), 8)
        error = caught.exception
        self.assertEqual((error.schema_name, error.table_name, error.constraint_name), ("public", "customer", "customer_pkey"))


main()
