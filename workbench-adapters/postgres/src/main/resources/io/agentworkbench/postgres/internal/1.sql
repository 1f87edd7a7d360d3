-- Text from users is stored as JSON, since a text column takes neither NUL nor a lone surrogate.
-- Where such text must be indexed, a digest stands for it.

CREATE TABLE $schema.runs (
  id text COLLATE "C" PRIMARY KEY,
  -- Tells the run from an earlier one with its id.
  born text NOT NULL,
  last_seq bigint NOT NULL DEFAULT 0,
  -- Every write of the holder names its hold, which a takeover replaces.
  hold text,
  holder text,
  lease_until timestamptz,
  -- Counts posts and holds.
  revision bigint NOT NULL DEFAULT 0,
  -- In milliseconds since 1970.
  wake_at bigint,
  -- The only host that may drive it, and why.
  home text,
  home_reason text,
  -- The rest follows from the events.
  position text COLLATE "C",
  status text,
  workflow text,
  version text,
  asks boolean,
  tells boolean,
  labels text[],
  summary text
) WITH (fillfactor = 70);
CREATE INDEX ON $schema.runs (id) WHERE hold IS NOT NULL;
CREATE INDEX ON $schema.runs (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX ON $schema.runs (position);
CREATE INDEX ON $schema.runs (status, position);
CREATE INDEX ON $schema.runs (workflow, position);
CREATE INDEX ON $schema.runs (position) WHERE asks;
CREATE INDEX ON $schema.runs (position) WHERE tells;

-- Without a foreign key, whose check would cost as much as the insert.
CREATE TABLE $schema.events (
  run_id text COLLATE "C" NOT NULL,
  seq bigint NOT NULL,
  event text NOT NULL,
  PRIMARY KEY (run_id, seq)
);

CREATE TABLE $schema.posts (
  run_id text COLLATE "C" NOT NULL REFERENCES $schema.runs ON DELETE CASCADE,
  key text COLLATE "C" NOT NULL,
  -- Lets a sender who got no answer find out whether this post is its own.
  sender text NOT NULL,
  body text NOT NULL,
  PRIMARY KEY (run_id, key)
);

CREATE TABLE $schema.artifacts (
  run_id text COLLATE "C" NOT NULL REFERENCES $schema.runs ON DELETE CASCADE,
  path_digest text COLLATE "C" NOT NULL,
  path text NOT NULL,
  content bytea NOT NULL,
  PRIMARY KEY (run_id, path_digest)
);

-- Every label that a run has had, in the order of lists.
CREATE TABLE $schema.labels (
  run_id text COLLATE "C" NOT NULL REFERENCES $schema.runs ON DELETE CASCADE,
  label text COLLATE "C" NOT NULL,
  position text COLLATE "C" NOT NULL,
  PRIMARY KEY (run_id, label)
);
CREATE INDEX ON $schema.labels (label, position);

-- A row for each label of each agent call. It outlives its run.
CREATE TABLE $schema.charges (
  run_id text COLLATE "C" NOT NULL,
  seq bigint NOT NULL,
  -- In seconds since 1970, to the nanosecond.
  at numeric NOT NULL,
  name_digest text COLLATE "C" NOT NULL,
  value_digest text COLLATE "C" NOT NULL,
  name text NOT NULL,
  value text NOT NULL,
  calls bigint NOT NULL,
  input_tokens bigint NOT NULL,
  output_tokens bigint NOT NULL,
  cost_usd numeric NOT NULL,
  calls_without_tokens bigint NOT NULL,
  calls_without_cost bigint NOT NULL,
  PRIMARY KEY (run_id, seq, at, name_digest)
);
CREATE INDEX ON $schema.charges (name_digest, value_digest, at);
