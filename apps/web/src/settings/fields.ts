import { EFFORTS, ROLES, type Caps } from '@capstan/core';
import { label } from '../format/words.ts';

/** How a value is typed. `lines` is a list, and `pairs` is NAME=value, one a line. */
type Control = 'text' | 'number' | 'lines' | 'pairs' | 'services' | Record<string, unknown>;

export interface SettingField {
  /** As in capstan.yml, with a dot for a nested key. */
  key: string;
  label: string;
  hint?: string;
  /** What an empty field means. */
  empty?: string;
  /** An object offers a choice among its keys. */
  control: Control;
}

const choices = (...values: string[]) => Object.fromEntries(values.map((value) => [label(value), value]));

export const COMMANDS: SettingField[] = [
  {
    key: 'setup',
    label: 'Set-up',
    hint: 'Installs dependencies, with the network.',
    empty: 'None',
    control: 'text',
  },
  { key: 'test', label: 'Test', hint: 'Run by Capstan on every commit.', empty: 'None', control: 'text' },
  { key: 'checks', label: 'Checks', hint: 'Linters and type checks, one a line.', empty: 'None', control: 'lines' },
];

const CAPS: Record<keyof Caps, string> = {
  designStreak: 'Designs sent back in a row',
  designCeiling: 'Design rounds in all',
  gateStreak: 'Gate failures in a row',
  candidates: 'Fresh candidates after that',
  authorTurns: 'Author turns',
  dispatches: 'Dispatches with no valid result',
  repeatedCalls: 'Repeats of one call',
  turnCalls: 'Model calls in a turn',
  turnMinutes: 'Minutes in a turn',
  providerMinutes: 'Minutes waiting on a provider',
  expiredLeases: 'Lost workers for one step',
};

export const REPOSITORY_GROUPS: Record<string, SettingField[]> = {
  Commands: [
    ...COMMANDS,
    {
      key: 'quickTest',
      label: 'Quick test',
      hint: 'For the inner loop. The whole suite still runs last.',
      empty: 'None',
      control: 'text',
    },
    { key: 'report', label: 'Report', hint: 'JUnit XML or TAP files.', empty: "The command's output", control: 'text' },
    {
      key: 'timeout',
      label: 'Timeout',
      hint: 'Seconds for one test run.',
      empty: "From the base's run",
      control: 'number',
    },
    { key: 'services', label: 'Services', hint: 'postgres or redis, one a line.', empty: 'None', control: 'services' },
    {
      key: 'env',
      label: 'Environment',
      hint: 'NAME=value, one a line. Not for secrets.',
      empty: 'None',
      control: 'pairs',
    },
    { key: 'generated', label: 'Generated paths', hint: 'Globs, one a line.', empty: 'None', control: 'lines' },
  ],
};

export const GROUPS: Record<string, SettingField[]> = {
  Tickets: [
    { key: 'budget', label: 'Budget', hint: 'Dollars for each ticket.', control: 'number' },
    {
      key: 'lane',
      label: 'Lane',
      hint: 'Quick skips the design loop. Auto takes it for small plans.',
      control: choices('auto', 'full', 'quick'),
    },
  ],
  Models: [
    { key: 'model', label: 'Model', hint: 'For every role not named below.', control: 'text' },
    { key: 'effort', label: 'Effort', control: choices(...EFFORTS) },
    ...ROLES.map((role): SettingField => ({
      key: `models.${role}`,
      label: label(role),
      empty: 'The model above',
      control: 'text',
    })),
  ],
  'Review and approval': [
    {
      key: 'reviewers',
      label: 'Reviewers',
      hint: 'One lens a line. Each is a fresh reviewer in every round.',
      control: 'lines',
    },
    {
      key: 'checker',
      label: 'Independent checker',
      hint: 'Writes tests without seeing the change.',
      control: { On: true, Off: false },
    },
    {
      key: 'approve',
      label: 'Ask a gatekeeper',
      control: {
        'Only when needed': [],
        'For each design': ['design'],
        'For each pull request': ['pull_request'],
        'For both': ['design', 'pull_request'],
      },
    },
    {
      key: 'protected',
      label: 'Protected paths',
      hint: 'A change here needs approval. Globs, one a line.',
      empty: 'None',
      control: 'lines',
    },
  ],
  Caps: Object.entries(CAPS).map(([name, text]) => ({ key: `caps.${name}`, label: text, control: 'number' })),
};
