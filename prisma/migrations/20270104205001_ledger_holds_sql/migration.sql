CREATE TYPE budget_standing AS (
  name text, scope text, month text, "repositoryId" int, "limitUsd" numeric, "spentUsd" numeric, "heldUsd" numeric
);

CREATE FUNCTION lock_month(the_month text, payer int) RETURNS month_balances LANGUAGE plpgsql AS $$
DECLARE
  balance month_balances;
BEGIN
  INSERT INTO month_balances (month, "repositoryId") VALUES (the_month, payer) ON CONFLICT DO NOTHING;
  SELECT * INTO balance FROM month_balances WHERE month = the_month AND "repositoryId" = payer FOR UPDATE;
  RETURN balance;
END $$;

-- Locks the budgets that a call counts against, narrowest first, and fills in its repository, book and time.
CREATE FUNCTION lock_budgets(INOUT draft calls, OUT budgets budget_standing[]) LANGUAGE plpgsql AS $$
DECLARE
  own budget_standing;
  balance month_balances;
  the_month text;
  limit_usd numeric;
BEGIN
  IF draft."ticketId" IS NULL THEN
    SELECT 'experiment/' || "experimentId", 'experiment', NULL, NULL, "budgetUsd", "spentUsd", "heldUsd" INTO STRICT own
    FROM experiment_budgets WHERE "experimentId" = draft."experimentId" FOR UPDATE;
    SELECT CASE WHEN demo THEN 'demo' ELSE 'lab' END INTO draft.book
    FROM experiment_budgets WHERE "experimentId" = draft."experimentId";
  ELSE
    SELECT 'ticket/' || id, 'ticket', NULL, "repositoryId", "budgetUsd", "spentUsd", "heldUsd" INTO STRICT own
    FROM tickets WHERE id = draft."ticketId" FOR NO KEY UPDATE;
    SELECT id, CASE WHEN demo THEN 'demo' ELSE 'tickets' END, "monthlyBudgetUsd"
    INTO draft."repositoryId", draft.book, limit_usd FROM repositories WHERE id = own."repositoryId";
  END IF;
  budgets := ARRAY[own];
  draft.at := clock_timestamp();
  the_month := to_char(draft.at AT TIME ZONE lock_calendar(), 'YYYY-MM');
  IF draft.book = 'demo' THEN RETURN; END IF;

  IF draft."repositoryId" IS NOT NULL THEN balance := lock_month(the_month, draft."repositoryId"); END IF;
  IF limit_usd IS NOT NULL THEN
    budgets := budgets || ROW('repository/' || draft."repositoryId", 'repository', the_month, draft."repositoryId",
      limit_usd, balance."spentUsd", balance."heldUsd")::budget_standing;
  END IF;
  balance := lock_month(the_month, 0);
  SELECT "monthlyBudgetUsd" INTO STRICT limit_usd FROM installation;
  budgets := budgets || ROW('installation', 'installation', the_month, NULL,
    limit_usd, balance."spentUsd", balance."heldUsd")::budget_standing;
END $$;

-- One statement, so that no lock outlasts it and a worker that freezes holds up nobody.
-- `fitted_to` is the room that the hold was lowered to fit, if it was. `waiter` is its place in the queue, if it has one.
CREATE FUNCTION take_hold(draft calls, price jsonb, fitted_to numeric, waiter int) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  locked record := lock_budgets(draft);
  tightest budget_standing;
  room numeric;
  blocking text;
BEGIN
  draft := locked.draft;
  PERFORM FROM steps WHERE id = draft."stepId" AND lease = draft.lease AND status = 'running' AND "leaseUntil" > draft.at;
  IF NOT FOUND THEN RETURN jsonb_build_object('kind', 'lease_lost'); END IF;
  IF (SELECT "spendingPaused" FROM installation) THEN RETURN jsonb_build_object('kind', 'paused'); END IF;

  SELECT * INTO tightest FROM unnest(locked.budgets) ORDER BY "limitUsd" - "spentUsd" LIMIT 1;
  room := greatest(tightest."limitUsd" - tightest."spentUsd", 0);
  IF draft."holdUsd" > room OR fitted_to <> room THEN
    RETURN jsonb_build_object('kind', 'refit', 'room', room::text, 'budget', to_jsonb(tightest));
  END IF;

  -- Room is kept for earlier waiters, but only in the narrowest budget that each is short of:
  -- one that waits on its own ticket's budget is in no other ticket's way.
  SELECT name INTO blocking FROM unnest(locked.budgets) WITH ORDINALITY b
  WHERE draft."holdUsd" > 0 AND "limitUsd" < "spentUsd" + "heldUsd" + draft."holdUsd" + (
    SELECT coalesce(sum("amountUsd"), 0) FROM hold_waiters
    WHERE budget = b.name AND until > draft.at AND (waiter IS NULL OR id < waiter)
  )
  ORDER BY ordinality LIMIT 1;
  IF FOUND THEN
    INSERT INTO hold_waiters (id, budget, "amountUsd", until)
    VALUES (coalesce(waiter, nextval('hold_waiters_id_seq')), blocking, draft."holdUsd", draft.at + interval '5 seconds')
    ON CONFLICT (id) DO UPDATE SET budget = excluded.budget, "amountUsd" = excluded."amountUsd", until = excluded.until
    RETURNING id INTO waiter;
    RETURN jsonb_build_object('kind', 'queued', 'waiter', waiter);
  END IF;

  DELETE FROM hold_waiters WHERE id = waiter;
  INSERT INTO prices (id, price) VALUES (draft."priceId", price) ON CONFLICT DO NOTHING;
  INSERT INTO calls ("stepId", lease, "ticketId", "repositoryId", "experimentId", book, role, phase, round, lens,
    model, "priceId", "maxTokens", "holdUsd", at)
  VALUES (draft."stepId", draft.lease, draft."ticketId", draft."repositoryId", draft."experimentId", draft.book,
    draft.role, draft.phase, draft.round, draft.lens, draft.model, draft."priceId", draft."maxTokens", draft."holdUsd", draft.at)
  RETURNING id INTO draft.id;
  RETURN jsonb_build_object('kind', 'held', 'callId', draft.id::text);
END $$;
