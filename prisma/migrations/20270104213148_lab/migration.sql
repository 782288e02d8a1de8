-- CreateTable
CREATE TABLE "experiments" (
    "id" SERIAL NOT NULL,
    "spec" JSONB NOT NULL,
    "requester" TEXT NOT NULL,
    "scripted" BOOLEAN NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'running',
    "problem" TEXT,
    "selfTest" JSONB,
    "dataset" BYTEA,
    "samples" BYTEA,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "experiments_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "trials" (
    "experimentId" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "input" TEXT NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'pending',
    "result" JSONB,

    CONSTRAINT "trials_pkey" PRIMARY KEY ("experimentId","number")
);

-- CreateTable
CREATE TABLE "replies" (
    "experimentId" INTEGER NOT NULL,
    "trialNumber" INTEGER NOT NULL,
    "stage" TEXT NOT NULL,
    "round" INTEGER NOT NULL,
    "question" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "replies_pkey" PRIMARY KEY ("experimentId","trialNumber","stage","round")
);

-- AddForeignKey
ALTER TABLE "trials" ADD CONSTRAINT "trials_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "experiments"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "replies" ADD CONSTRAINT "replies_experimentId_trialNumber_fkey" FOREIGN KEY ("experimentId", "trialNumber") REFERENCES "trials"("experimentId", "number") ON DELETE CASCADE ON UPDATE CASCADE;
