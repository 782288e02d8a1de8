import { execFileSync } from 'node:child_process';

// `generate` never runs the native engine, but would download it unless this names some file.
const env = { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' };
execFileSync('npx', ['prisma', 'generate', '--schema', 'prisma/schema', '--no-hints'], { env, stdio: 'inherit' });
