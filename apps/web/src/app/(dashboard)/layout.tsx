export { Dashboard as default } from '@/shell/dashboard';
