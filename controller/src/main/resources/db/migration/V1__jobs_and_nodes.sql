-- Each "doc" is a record as JSON; the columns beside it repeat only what queries select by.
-- Times are milliseconds since 1970.

-- One row for each attempt of each job record. It is both the queue and the accounting.
CREATE TABLE job (
    id BIGINT NOT NULL,
    attempt INTEGER NOT NULL,
    lead_id BIGINT NOT NULL, -- the array's id, or else the job's own
    task INTEGER NOT NULL, -- 0 for a plain job, 2147483647 for folded tasks
    user_id BIGINT NOT NULL,
    queued_at BIGINT NOT NULL,
    ended_at BIGINT NOT NULL, -- 9223372036854775807 until it ends
    doc TEXT NOT NULL,
    PRIMARY KEY (id, attempt)
);
CREATE INDEX job_by_lead ON job (lead_id, task);
CREATE INDEX job_by_end ON job (ended_at, user_id, queued_at);

CREATE TABLE job_event (
    job_id BIGINT NOT NULL,
    position INTEGER NOT NULL,
    doc TEXT NOT NULL,
    PRIMARY KEY (job_id, position)
);

-- Scripts, environments and argument lists, by SHA-256.
CREATE TABLE content (
    hash TEXT PRIMARY KEY,
    bytes BYTEA NOT NULL
);

CREATE TABLE node_status (
    name TEXT PRIMARY KEY,
    doc TEXT NOT NULL
);

-- What scontrol made of a partition, and what cluster.yaml declared at the time.
CREATE TABLE partition_change (
    name TEXT PRIMARY KEY,
    doc TEXT NOT NULL,
    declared TEXT NOT NULL
);
