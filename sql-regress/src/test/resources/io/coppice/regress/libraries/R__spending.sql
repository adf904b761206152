CREATE OR REPLACE VIEW spending AS SELECT customer_id, sum(total) AS total FROM purchase GROUP BY customer_id;
