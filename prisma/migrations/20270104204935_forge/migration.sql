-- CreateTable
CREATE TABLE "forge_connections" (
    "repositoryId" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "owner" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "account" TEXT NOT NULL,
    "installationId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "forge_connections_pkey" PRIMARY KEY ("repositoryId")
);

-- CreateTable
CREATE TABLE "watches" (
    "repositoryId" INTEGER NOT NULL,
    "dueAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "quietUntil" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lease" INTEGER NOT NULL DEFAULT 0,
    "leaseUntil" TIMESTAMPTZ(3),
    "polledAt" TIMESTAMPTZ(3),
    "problem" TEXT,

    CONSTRAINT "watches_pkey" PRIMARY KEY ("repositoryId")
);

-- CreateTable
CREATE TABLE "forge_issues" (
    "ticketId" INTEGER NOT NULL,
    "repositoryId" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "open" BOOLEAN NOT NULL DEFAULT true,
    "flags" TEXT[],
    "commentId" TEXT,
    "comment" TEXT,
    "commentSeq" INTEGER NOT NULL DEFAULT -1,

    CONSTRAINT "forge_issues_pkey" PRIMARY KEY ("ticketId")
);

-- CreateTable
CREATE TABLE "notification_channels" (
    "id" SERIAL NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "topics" TEXT[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "notification_channels_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "deliveries" (
    "id" SERIAL NOT NULL,
    "channelId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "message" JSONB NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'pending',
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "dueAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "error" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "deliveries_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "forge_issues_repositoryId_number_key" ON "forge_issues"("repositoryId", "number");

-- CreateIndex
CREATE INDEX "deliveries_status_dueAt_idx" ON "deliveries"("status", "dueAt");

-- CreateIndex
CREATE UNIQUE INDEX "deliveries_channelId_key_key" ON "deliveries"("channelId", "key");

-- AddForeignKey
ALTER TABLE "deliveries" ADD CONSTRAINT "deliveries_channelId_fkey" FOREIGN KEY ("channelId") REFERENCES "notification_channels"("id") ON DELETE CASCADE ON UPDATE CASCADE;
