-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateTable
CREATE TABLE "calls" (
    "id" SERIAL NOT NULL,
    "stepId" INTEGER NOT NULL,
    "lease" INTEGER NOT NULL,
    "ticketId" INTEGER,
    "repositoryId" INTEGER,
    "experimentId" INTEGER,
    "book" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "phase" TEXT NOT NULL,
    "round" INTEGER NOT NULL,
    "lens" TEXT,
    "model" TEXT NOT NULL,
    "priceId" TEXT NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'held',
    "maxTokens" INTEGER NOT NULL,
    "holdUsd" DECIMAL(20,12) NOT NULL,
    "costUsd" DECIMAL(20,12) NOT NULL DEFAULT 0,
    "cacheSavedUsd" DECIMAL(20,12) NOT NULL DEFAULT 0,
    "inputTokens" INTEGER NOT NULL DEFAULT 0,
    "cacheReadTokens" INTEGER NOT NULL DEFAULT 0,
    "cacheWrite5mTokens" INTEGER NOT NULL DEFAULT 0,
    "cacheWrite1hTokens" INTEGER NOT NULL DEFAULT 0,
    "outputTokens" INTEGER NOT NULL DEFAULT 0,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "settledAt" TIMESTAMPTZ(3),

    CONSTRAINT "calls_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "prices" (
    "id" TEXT NOT NULL,
    "price" JSONB NOT NULL,

    CONSTRAINT "prices_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "price_overrides" (
    "model" TEXT NOT NULL,
    "price" JSONB NOT NULL,

    CONSTRAINT "price_overrides_pkey" PRIMARY KEY ("model")
);

-- CreateTable
CREATE TABLE "experiment_budgets" (
    "experimentId" INTEGER NOT NULL,
    "demo" BOOLEAN NOT NULL DEFAULT false,
    "budgetUsd" DECIMAL(20,12) NOT NULL,
    "spentUsd" DECIMAL(20,12) NOT NULL DEFAULT 0,
    "heldUsd" DECIMAL(20,12) NOT NULL DEFAULT 0,

    CONSTRAINT "experiment_budgets_pkey" PRIMARY KEY ("experimentId")
);

-- CreateTable
CREATE TABLE "month_balances" (
    "month" TEXT NOT NULL,
    "repositoryId" INTEGER NOT NULL,
    "spentUsd" DECIMAL(20,12) NOT NULL DEFAULT 0,
    "heldUsd" DECIMAL(20,12) NOT NULL DEFAULT 0,

    CONSTRAINT "month_balances_pkey" PRIMARY KEY ("month","repositoryId")
);

-- CreateTable
CREATE TABLE "budget_warnings" (
    "month" TEXT NOT NULL,
    "repositoryId" INTEGER NOT NULL,

    CONSTRAINT "budget_warnings_pkey" PRIMARY KEY ("month","repositoryId")
);

-- CreateTable
CREATE TABLE "hold_waiters" (
    "id" SERIAL NOT NULL,
    "budget" TEXT NOT NULL,
    "amountUsd" DECIMAL(20,12) NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "hold_waiters_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "spend_totals" (
    "month" TEXT NOT NULL,
    "book" TEXT NOT NULL,
    "dimension" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "measuredUsd" DECIMAL(20,12) NOT NULL,
    "estimatedUsd" DECIMAL(20,12) NOT NULL,
    "cacheSavedUsd" DECIMAL(20,12) NOT NULL,

    CONSTRAINT "spend_totals_pkey" PRIMARY KEY ("month","book","dimension","key")
);

-- CreateTable
CREATE TABLE "step_spend" (
    "stepId" INTEGER NOT NULL,
    "day" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "month" TEXT NOT NULL,
    "book" TEXT NOT NULL,
    "ticketId" INTEGER NOT NULL,
    "phase" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "round" INTEGER NOT NULL,
    "measuredUsd" DECIMAL(20,12) NOT NULL,
    "estimatedUsd" DECIMAL(20,12) NOT NULL,
    "cacheSavedUsd" DECIMAL(20,12) NOT NULL,

    CONSTRAINT "step_spend_pkey" PRIMARY KEY ("stepId","day","model","phase","role","round")
);

-- CreateTable
CREATE TABLE "installation" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "settings" JSONB NOT NULL DEFAULT '{}',
    "runningLimit" INTEGER NOT NULL DEFAULT 4,
    "monthlyBudgetUsd" DECIMAL(20,12) NOT NULL DEFAULT 500,
    "spendingPaused" BOOLEAN NOT NULL DEFAULT false,
    "timeZone" TEXT NOT NULL DEFAULT 'UTC',
    "transcriptDays" INTEGER NOT NULL DEFAULT 30,
    "publicUrl" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "installation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "secrets" (
    "name" TEXT NOT NULL,
    "ciphertext" BYTEA NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "secrets_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "repositories" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "address" TEXT NOT NULL,
    "demo" BOOLEAN NOT NULL DEFAULT false,
    "settings" JSONB NOT NULL DEFAULT '{}',
    "monthlyBudgetUsd" DECIMAL(20,12),
    "check" JSONB,
    "checkedAt" TIMESTAMPTZ(3),
    "acknowledgedFailures" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "repositories_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tickets" (
    "id" SERIAL NOT NULL,
    "repositoryId" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "body" TEXT NOT NULL DEFAULT '',
    "labels" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "priority" INTEGER NOT NULL DEFAULT 2,
    "requester" TEXT NOT NULL,
    "baseBranch" TEXT,
    "settings" JSONB NOT NULL DEFAULT '{}',
    "sourceKey" TEXT,
    "sourceUrl" TEXT,
    "waitsFor" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "state" JSONB NOT NULL,
    "lastSeq" INTEGER NOT NULL DEFAULT 0,
    "status" TEXT NOT NULL DEFAULT 'draft',
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "phase" TEXT NOT NULL DEFAULT 'prepare',
    "round" INTEGER NOT NULL DEFAULT 0,
    "hasCode" BOOLEAN NOT NULL DEFAULT false,
    "branch" TEXT,
    "pullRequestUrl" TEXT,
    "description" TEXT,
    "escalationId" INTEGER,
    "budgetUsd" DECIMAL(20,12) NOT NULL,
    "spentUsd" DECIMAL(20,12) NOT NULL DEFAULT 0,
    "heldUsd" DECIMAL(20,12) NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "startedAt" TIMESTAMPTZ(3),
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "tickets_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "attachments" (
    "id" SERIAL NOT NULL,
    "ticketId" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "mediaType" TEXT NOT NULL,
    "content" BYTEA NOT NULL,

    CONSTRAINT "attachments_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "events" (
    "id" BIGSERIAL NOT NULL,
    "ticketId" INTEGER NOT NULL,
    "seq" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "type" TEXT NOT NULL,
    "actor" TEXT NOT NULL,
    "turn" INTEGER NOT NULL,
    "stepId" INTEGER,
    "data" JSONB NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "events_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "rounds" (
    "ticketId" INTEGER NOT NULL,
    "subject" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "document" TEXT,
    "commit" TEXT,
    "gates" JSONB,
    "verdict" TEXT,
    "newCount" INTEGER NOT NULL DEFAULT 0,
    "repeatedCount" INTEGER NOT NULL DEFAULT 0,
    "resolvedCount" INTEGER NOT NULL DEFAULT 0,
    "startedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "rounds_pkey" PRIMARY KEY ("ticketId","subject","number")
);

-- CreateTable
CREATE TABLE "findings" (
    "ticketId" INTEGER NOT NULL,
    "subject" TEXT NOT NULL,
    "round" INTEGER NOT NULL,
    "id" TEXT NOT NULL,
    "severity" TEXT NOT NULL,
    "blocking" BOOLEAN NOT NULL,
    "location" TEXT NOT NULL,
    "claim" TEXT NOT NULL,
    "lenses" TEXT[],
    "history" TEXT NOT NULL,
    "ruling" TEXT,

    CONSTRAINT "findings_pkey" PRIMARY KEY ("ticketId","subject","round","id")
);

-- CreateTable
CREATE TABLE "escalations" (
    "id" SERIAL NOT NULL,
    "reason" TEXT NOT NULL,
    "item" JSONB NOT NULL,
    "ticketIds" INTEGER[],
    "sharedKey" TEXT,
    "assignee" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "resolvedAt" TIMESTAMPTZ(3),
    "resolvedBy" TEXT,
    "resolution" JSONB,

    CONSTRAINT "escalations_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "steps" (
    "id" SERIAL NOT NULL,
    "ticketId" INTEGER,
    "repositoryId" INTEGER,
    "experimentId" INTEGER,
    "kind" TEXT NOT NULL,
    "spec" JSONB NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'queued',
    "lease" INTEGER NOT NULL DEFAULT 0,
    "leaseUntil" TIMESTAMPTZ(3),
    "lostLeases" INTEGER NOT NULL DEFAULT 0,
    "worker" TEXT,
    "runAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "failure" TEXT,
    "error" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "startedAt" TIMESTAMPTZ(3),
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "steps_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "transcript_entries" (
    "id" BIGSERIAL NOT NULL,
    "stepId" INTEGER NOT NULL,
    "lease" INTEGER NOT NULL,
    "entry" JSONB NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "transcript_entries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "commits" (
    "ticketId" INTEGER NOT NULL,
    "sha" TEXT NOT NULL,
    "bundle" BYTEA NOT NULL,
    "patch" TEXT NOT NULL,

    CONSTRAINT "commits_pkey" PRIMARY KEY ("ticketId","sha")
);

-- CreateTable
CREATE TABLE "cached_runs" (
    "key" TEXT NOT NULL,
    "value" JSONB NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "cached_runs_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "workers" (
    "id" TEXT NOT NULL,
    "seenAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "workers_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "calls_ticketId_id_idx" ON "calls"("ticketId", "id");

-- CreateIndex
CREATE INDEX "calls_at_id_idx" ON "calls"("at", "id");

-- CreateIndex
CREATE INDEX "step_spend_month_book_idx" ON "step_spend"("month", "book");

-- CreateIndex
CREATE UNIQUE INDEX "repositories_address_key" ON "repositories"("address");

-- CreateIndex
CREATE INDEX "tickets_status_priority_id_idx" ON "tickets"("status", "priority", "id");

-- CreateIndex
CREATE INDEX "tickets_escalationId_idx" ON "tickets"("escalationId");

-- CreateIndex
CREATE UNIQUE INDEX "tickets_repositoryId_sourceKey_key" ON "tickets"("repositoryId", "sourceKey");

-- CreateIndex
CREATE INDEX "attachments_ticketId_idx" ON "attachments"("ticketId");

-- CreateIndex
CREATE UNIQUE INDEX "events_ticketId_seq_key" ON "events"("ticketId", "seq");

-- CreateIndex
CREATE UNIQUE INDEX "escalations_sharedKey_key" ON "escalations"("sharedKey");

-- CreateIndex
CREATE INDEX "escalations_resolvedAt_id_idx" ON "escalations"("resolvedAt", "id");

-- CreateIndex
CREATE INDEX "escalations_ticketIds_idx" ON "escalations" USING GIN ("ticketIds");

-- CreateIndex
CREATE INDEX "steps_ticketId_status_idx" ON "steps"("ticketId", "status");

-- CreateIndex
CREATE INDEX "steps_repositoryId_idx" ON "steps"("repositoryId");

-- CreateIndex
CREATE INDEX "steps_experimentId_idx" ON "steps"("experimentId");

-- CreateIndex
CREATE INDEX "steps_status_runAt_idx" ON "steps"("status", "runAt");

-- CreateIndex
CREATE INDEX "transcript_entries_stepId_id_idx" ON "transcript_entries"("stepId", "id");

-- CreateIndex
CREATE INDEX "transcript_entries_at_idx" ON "transcript_entries" USING BRIN ("at");

-- AddForeignKey
ALTER TABLE "calls" ADD CONSTRAINT "calls_priceId_fkey" FOREIGN KEY ("priceId") REFERENCES "prices"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tickets" ADD CONSTRAINT "tickets_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "repositories"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tickets" ADD CONSTRAINT "tickets_escalationId_fkey" FOREIGN KEY ("escalationId") REFERENCES "escalations"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "attachments" ADD CONSTRAINT "attachments_ticketId_fkey" FOREIGN KEY ("ticketId") REFERENCES "tickets"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "events" ADD CONSTRAINT "events_ticketId_fkey" FOREIGN KEY ("ticketId") REFERENCES "tickets"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "rounds" ADD CONSTRAINT "rounds_ticketId_fkey" FOREIGN KEY ("ticketId") REFERENCES "tickets"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "findings" ADD CONSTRAINT "findings_ticketId_fkey" FOREIGN KEY ("ticketId") REFERENCES "tickets"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "steps" ADD CONSTRAINT "steps_ticketId_fkey" FOREIGN KEY ("ticketId") REFERENCES "tickets"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "steps" ADD CONSTRAINT "steps_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "repositories"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "transcript_entries" ADD CONSTRAINT "transcript_entries_stepId_fkey" FOREIGN KEY ("stepId") REFERENCES "steps"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "commits" ADD CONSTRAINT "commits_ticketId_fkey" FOREIGN KEY ("ticketId") REFERENCES "tickets"("id") ON DELETE CASCADE ON UPDATE CASCADE;
