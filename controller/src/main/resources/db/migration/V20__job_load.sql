-- The JobLoad of each attempt, so that a month of load is summed without decoding a month of documents.
-- Null in the rows that were here before, whose documents are read instead.
ALTER TABLE job ADD COLUMN account TEXT;
ALTER TABLE job ADD COLUMN user_name TEXT;
ALTER TABLE job ADD COLUMN eligible_at BIGINT;
ALTER TABLE job ADD COLUMN started_at BIGINT;
ALTER TABLE job ADD COLUMN tasks INTEGER;
ALTER TABLE job ADD COLUMN cpus INTEGER;
ALTER TABLE job ADD COLUMN gpus INTEGER;
