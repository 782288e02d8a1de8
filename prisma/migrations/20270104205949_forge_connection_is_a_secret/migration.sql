-- DropTable
DROP TABLE "forge_connections";
