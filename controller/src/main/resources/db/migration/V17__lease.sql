-- Who may write to a store that several controllers share. A store in SQLite leaves both tables empty.

-- One row.
CREATE TABLE lease (
    authority TEXT NOT NULL, -- the fingerprint of the cluster's certificate authority
    cluster TEXT NOT NULL,
    configuration BYTEA NOT NULL, -- cluster.yaml, so that the next leader starts from it
    revision BIGINT NOT NULL, -- of the configuration
    epoch BIGINT NOT NULL, -- 0 until a controller has led
    holder TEXT, -- null once it has been given up
    heir TEXT -- who is to have it next
);

CREATE TABLE controller (
    name TEXT PRIMARY KEY, -- that of a standby's host; empty for the controller that made the cluster
    host TEXT NOT NULL,
    addresses TEXT NOT NULL, -- with spaces between
    port INTEGER NOT NULL, -- the first of its block
    portal TEXT NOT NULL,
    process TEXT NOT NULL,
    seen_at BIGINT NOT NULL -- by the database's clock
);
