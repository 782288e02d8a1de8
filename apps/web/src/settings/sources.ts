import type { SettingsSource } from '@capstan/core';

export const SOURCES: Record<SettingsSource, string> = {
  default: 'Default',
  installation: 'Installation',
  detected: 'Detected',
  file: 'capstan.yml',
  repository: 'Repository',
  ticket: 'Ticket',
};
