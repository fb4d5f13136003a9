-- Who changed what, when and by which way.
CREATE TABLE audit (
    id BIGINT PRIMARY KEY,
    made_at BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    user_name TEXT NOT NULL,
    way TEXT NOT NULL,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail TEXT NOT NULL
);
