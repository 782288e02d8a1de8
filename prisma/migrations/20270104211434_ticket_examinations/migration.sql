-- CreateTable
CREATE TABLE "ticket_examinations" (
    "ticketId" INTEGER NOT NULL,
    "seq" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "examination" JSONB NOT NULL,

    CONSTRAINT "ticket_examinations_pkey" PRIMARY KEY ("ticketId")
);
