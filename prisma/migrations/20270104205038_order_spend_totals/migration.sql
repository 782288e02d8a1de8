-- AlterTable
ALTER TABLE "spend_totals" DROP CONSTRAINT "spend_totals_pkey",
ADD CONSTRAINT "spend_totals_pkey" PRIMARY KEY ("dimension", "book", "month", "key");
