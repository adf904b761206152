ALTER TABLE customer ADD COLUMN obsolete int, ADD COLUMN born date;
ALTER TABLE customer DROP COLUMN obsolete;
UPDATE customer SET born = DATE '2000-01-01' WHERE born IS NULL;
COMMENT ON COLUMN customer.born IS 'Unknown for some; may be null';
