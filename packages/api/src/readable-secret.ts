export { readableSecret } from '@capstan/store/queries/secrets';
