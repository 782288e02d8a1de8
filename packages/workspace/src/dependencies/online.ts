import { isAbsolute } from 'node:path';
import { unescape } from 'node:querystring';
import { execute, settingsEnvironment } from '../checkout/execute.ts';
import type { WorkTree } from '../checkout/work-tree.ts';
import { CERTIFICATES, operatorVariables, ROUTES } from '../host-variables.ts';
import { HeadAndTail } from '../sandbox/head-and-tail.ts';
import { INSTALL_TIMEOUT_MS, type Recipe } from './recipe.ts';
import { formsOf, redactForms } from '../secret-forms.ts';

const CAPTURED_BYTES = 256_000;
const SHOWN_BYTES = 8000;

/** The operator's proxies, mirrors and certificates, then the repository's own variables and secrets. */
export const onlineEnvironment = ({ settings, secrets }: Recipe): Record<string, string> => ({
  ...operatorVariables(CERTIFICATES),
  ...operatorVariables(ROUTES),
  ...settingsEnvironment(settings),
  ...secrets,
});

/** The repository's secrets, and any password inside them or inside the operator's proxy and mirror addresses. */
export function secretForms({ secrets }: Recipe): string[] {
  const addresses = Object.values({ ...operatorVariables(ROUTES), ...secrets }).join(' ');
  const passwords = [...addresses.matchAll(/\/\/(?:[^/\s:@]*:)?([^/\s@]+)@/g)].map(([, password = '']) => password);
  return formsOf([...Object.values(secrets), ...passwords, ...passwords.map((password) => unescape(password))]);
}

/** The only way in which a command gets the network or a secret. `builder` must hold no code that a model wrote. */
export async function runOnline(recipe: Recipe, builder: WorkTree, command: string, signal: AbortSignal) {
  const certificates = Object.values(operatorVariables(CERTIFICATES)).flatMap((paths) => paths.split(':'));
  const { exitCode, output } = await execute(recipe.sandbox, builder, {
    command,
    env: onlineEnvironment(recipe),
    network: { certificates: [...new Set(certificates)].filter((path) => isAbsolute(path)) },
    timeoutMs: INSTALL_TIMEOUT_MS,
    outputBytes: CAPTURED_BYTES,
    signal,
  });
  // The second, narrower cut drops any half of a secret that the first one left at its edges.
  const shown = new HeadAndTail(SHOWN_BYTES).add(Buffer.from(redactForms(output, secretForms(recipe))));
  return { exitCode, output: shown.toString() };
}
