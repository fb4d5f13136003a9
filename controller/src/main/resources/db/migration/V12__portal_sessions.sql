-- The browsers that are logged in to the portal. The id is a hash of the cookie.
CREATE TABLE portal_session (
    id TEXT PRIMARY KEY,
    user_name TEXT NOT NULL,
    client TEXT NOT NULL,
    opened_at BIGINT NOT NULL
);
