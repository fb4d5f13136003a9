-- What the portal searches by. The name is in lower case and cut short; the partition is the first of several.
ALTER TABLE job ADD COLUMN status TEXT;
ALTER TABLE job ADD COLUMN partition_name TEXT;
ALTER TABLE job ADD COLUMN name TEXT;
UPDATE job SET
    status = CASE WHEN ended_at < 9223372036854775807 THEN ${doc} -> 'state' -> 'verdict' ->> 'status'
        ELSE UPPER(${doc} -> 'state' ->> 'is') END,
    partition_name = COALESCE(${doc} -> 'state' -> 'run' ->> 'partition', ${doc} -> 'spec' -> 'partitions' ->> 0),
    name = SUBSTR(LOWER(${doc} -> 'spec' ->> 'name'), 1, 200);

-- Partial, so that a submission pays for neither.
CREATE INDEX job_history ON job (ended_at, id, status, partition_name, name) WHERE ended_at < 9223372036854775807;
CREATE INDEX job_history_by_user ON job (user_id, ended_at, id, status, partition_name, name)
    WHERE ended_at < 9223372036854775807;

-- Dependencies as they were given. The child is an array's id, or else the job's own.
CREATE TABLE job_link (
    parent BIGINT NOT NULL,
    child BIGINT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (parent, child, kind)
);
CREATE INDEX job_link_by_child ON job_link (child, parent);

-- Each point is a UsePoint's components in order, four bytes each, with the most significant first.
CREATE TABLE job_use (
    job_id BIGINT NOT NULL,
    attempt INTEGER NOT NULL,
    points BYTEA NOT NULL,
    PRIMARY KEY (job_id, attempt)
);
