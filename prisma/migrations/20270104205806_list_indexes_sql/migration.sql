-- One index for each order and filter of the lists.
CREATE INDEX tickets_by_status ON tickets (status, id);
CREATE INDEX tickets_by_repository ON tickets ("repositoryId", id) INCLUDE (status);
CREATE INDEX tickets_by_update ON tickets ("updatedAt", id);
CREATE INDEX tickets_by_priority ON tickets (priority, id);
CREATE INDEX tickets_by_cost ON tickets ("spentUsd", id);
CREATE INDEX tickets_by_label ON tickets USING gin (labels);
CREATE INDEX escalations_by_reason ON escalations (reason, "resolvedAt", id);
CREATE INDEX escalations_by_assignee ON escalations (assignee, "resolvedAt", id) WHERE assignee IS NOT NULL;

-- Some systems package pg_trgm apart from Postgres. Search gives the same results without it, more slowly.
DO $$ BEGIN
  CREATE EXTENSION IF NOT EXISTS pg_trgm;
  CREATE INDEX tickets_by_title ON tickets USING gin (title gin_trgm_ops);
EXCEPTION WHEN feature_not_supported OR undefined_file OR undefined_object OR insufficient_privilege THEN NULL;
END $$;
