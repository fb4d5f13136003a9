-- Why a node was out of service. It is not known of the outages that came before. Nodes also gain reboots in this version.
ALTER TABLE outage ADD COLUMN state TEXT NOT NULL DEFAULT '';
ALTER TABLE outage ADD COLUMN reason TEXT NOT NULL DEFAULT '';
ALTER TABLE outage ADD COLUMN user_id BIGINT NOT NULL DEFAULT -1; -- -1 when Muster took it out
ALTER TABLE outage ADD COLUMN user_name TEXT NOT NULL DEFAULT '';

-- The highest id that a table may have had, once rows have been swept away or lost to a restore.
CREATE TABLE id_floor (
    name TEXT PRIMARY KEY,
    id BIGINT NOT NULL
);
