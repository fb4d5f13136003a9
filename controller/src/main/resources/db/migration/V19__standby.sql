-- A host may now have the role STANDBY.

-- The answers to the last hour's requests, for agents that have lost one with its leader.
CREATE TABLE receipt (
    ticket BIGINT PRIMARY KEY,
    made_at BIGINT NOT NULL,
    reply BYTEA NOT NULL
);
CREATE INDEX receipt_by_time ON receipt (made_at);
