-- Every balance and roll-up is a sum over "calls", kept by the triggers below in the statement that changes a call.
-- Locks are taken in one order: ticket or experiment, the calendar, repository month, installation month, roll-ups.

CREATE INDEX calls_held ON calls (id) WHERE status = 'held';
CREATE INDEX steps_without_result ON steps ("endedAt") INCLUDE (id) WHERE failure IN ('invalid_output', 'repeating');
CREATE INDEX tickets_merged ON tickets ("endedAt") INCLUDE ("repositoryId") WHERE status = 'merged';
CREATE INDEX tickets_with_known_cost ON tickets ("repositoryId", id) WHERE status IN ('pr_open', 'merged', 'closed');

-- The installation's time zone, which cannot change until this transaction ends.
CREATE FUNCTION lock_calendar() RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock_shared(hashtext('capstan calendar'));
  RETURN coalesce((SELECT "timeZone" FROM installation), 'UTC');
END $$;

-- A change to some calls as signed amounts: their old versions count against, their new versions for.
CREATE FUNCTION postings(removed calls[], added calls[])
RETURNS TABLE (
  "stepId" int, "ticketId" int, "repositoryId" int, "experimentId" int, book text, role text, phase text, round int,
  model text, at timestamptz, calls int, held numeric, measured numeric, estimated numeric, saved numeric
) LANGUAGE sql IMMUTABLE AS $$
  SELECT "stepId", "ticketId", "repositoryId", "experimentId", book, role, phase, round, model, at,
    sign * (status IN ('measured', 'estimated'))::int,
    sign * (status = 'held')::int * "holdUsd",
    sign * (status = 'measured')::int * "costUsd",
    sign * (status = 'estimated')::int * "costUsd",
    sign * "cacheSavedUsd"
  FROM (SELECT -1 AS sign, * FROM unnest(removed) UNION ALL SELECT 1, * FROM unnest(added)) versions
$$;

CREATE FUNCTION post_to_owners(removed calls[], added calls[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  change record;
BEGIN
  FOR change IN
    SELECT "ticketId", "experimentId", sum(held) AS held, sum(measured + estimated) AS spent
    FROM postings(removed, added) GROUP BY 1, 2 ORDER BY 1, 2
  LOOP
    IF change."ticketId" IS NULL THEN
      UPDATE experiment_budgets SET "heldUsd" = "heldUsd" + change.held, "spentUsd" = "spentUsd" + change.spent
      WHERE "experimentId" = change."experimentId";
    ELSE
      UPDATE tickets SET "heldUsd" = "heldUsd" + change.held, "spentUsd" = "spentUsd" + change.spent
      WHERE id = change."ticketId";
      IF change.spent <> 0 THEN PERFORM pg_notify('capstan', 'ticket:' || change."ticketId"); END IF;
    END IF;
  END LOOP;
END $$;

CREATE FUNCTION post_to_calendar(removed calls[], added calls[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  zone text := lock_calendar();
BEGIN
  INSERT INTO month_balances AS b (month, "repositoryId", "heldUsd", "spentUsd")
  SELECT to_char(at AT TIME ZONE zone, 'YYYY-MM'), payer, sum(held), sum(measured + estimated)
  FROM postings(removed, added), unnest(ARRAY["repositoryId", 0]) payer
  WHERE book <> 'demo' AND payer IS NOT NULL
  GROUP BY 1, 2 ORDER BY 1, 2 DESC
  ON CONFLICT (month, "repositoryId") DO UPDATE
  SET "heldUsd" = b."heldUsd" + excluded."heldUsd", "spentUsd" = b."spentUsd" + excluded."spentUsd";

  IF NOT EXISTS (SELECT FROM postings(removed, added) WHERE calls <> 0) THEN RETURN; END IF;

  WITH by_step AS (
    SELECT "stepId", to_char(at AT TIME ZONE zone, 'YYYY-MM-DD') AS day, model, book, "ticketId", "repositoryId",
      phase, role, round, sum(calls) AS calls, sum(measured) AS measured, sum(estimated) AS estimated, sum(saved) AS saved
    FROM postings(removed, added) WHERE calls <> 0 GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9
  ), steps_posted AS (
    INSERT INTO step_spend AS s
      ("stepId", day, model, phase, role, round, month, book, "ticketId", "measuredUsd", "estimatedUsd", "cacheSavedUsd")
    SELECT "stepId", day, model, phase, role, round, left(day, 7), book, "ticketId", measured, estimated, saved
    FROM by_step WHERE "ticketId" IS NOT NULL
    ON CONFLICT ("stepId", day, model, phase, role, round) DO UPDATE
    SET "measuredUsd" = s."measuredUsd" + excluded."measuredUsd",
      "estimatedUsd" = s."estimatedUsd" + excluded."estimatedUsd",
      "cacheSavedUsd" = s."cacheSavedUsd" + excluded."cacheSavedUsd"
  )
  INSERT INTO spend_totals AS t (month, book, dimension, key, calls, "measuredUsd", "estimatedUsd", "cacheSavedUsd")
  SELECT left(day, 7), book, dimension, key, sum(calls), sum(measured), sum(estimated), sum(saved)
  FROM by_step, LATERAL (
    VALUES ('day', day), ('repository', "repositoryId"::text), ('ticket', "ticketId"::text),
      ('phase', phase), ('role', role), ('model', model), ('round', round::text)
  ) AS dimensions (dimension, key)
  WHERE key IS NOT NULL
  GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4
  ON CONFLICT (month, book, dimension, key) DO UPDATE
  SET calls = t.calls + excluded.calls,
    "measuredUsd" = t."measuredUsd" + excluded."measuredUsd",
    "estimatedUsd" = t."estimatedUsd" + excluded."estimatedUsd",
    "cacheSavedUsd" = t."cacheSavedUsd" + excluded."cacheSavedUsd";
END $$;

-- Planning these statements costs more than running them for one call, so each connection plans them once.
CREATE FUNCTION post_calls() RETURNS trigger LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  removed calls[] := '{}';
  added calls[] := ARRAY(SELECT ROW(new_calls.*)::calls FROM new_calls);
BEGIN
  IF TG_OP = 'UPDATE' THEN removed := ARRAY(SELECT ROW(old_calls.*)::calls FROM old_calls); END IF;
  PERFORM post_to_owners(removed, added);
  PERFORM post_to_calendar(removed, added);
  IF TG_OP = 'UPDATE' AND EXISTS (SELECT FROM hold_waiters) THEN PERFORM pg_notify('capstan', 'budget:0'); END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER post_new_calls AFTER INSERT ON calls
REFERENCING NEW TABLE AS new_calls FOR EACH STATEMENT EXECUTE FUNCTION post_calls();

CREATE TRIGGER post_changed_calls AFTER UPDATE ON calls
REFERENCING OLD TABLE AS old_calls NEW TABLE AS new_calls FOR EACH STATEMENT EXECUTE FUNCTION post_calls();

-- In a new time zone some calls fall on another day or month. Holds and settlements wait until all are posted again.
CREATE FUNCTION repost_calendar() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  batch CONSTANT int := 50000;
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('capstan calendar'));
  DELETE FROM month_balances;
  DELETE FROM step_spend;
  DELETE FROM spend_totals;
  FOR start IN 0 .. coalesce((SELECT max(id) FROM calls), 0) BY batch LOOP
    PERFORM post_to_calendar('{}', ARRAY(SELECT c FROM calls c WHERE id >= start AND id < start + batch));
  END LOOP;
  RETURN NULL;
END $$;

CREATE TRIGGER repost_calendar AFTER UPDATE OF "timeZone" ON installation
FOR EACH ROW WHEN (OLD."timeZone" <> NEW."timeZone") EXECUTE FUNCTION repost_calendar();
