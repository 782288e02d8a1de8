import type { Command } from 'commander';
import { describeChecks, failed, type Check } from '../doctor/check.ts';
import { installationChecks } from '../doctor/installation.ts';
import { diskCheck, gitCheck, sandboxCheck } from '../doctor/machine.ts';
import { explain } from '../explain.ts';
import { print } from '../output.ts';
import { openHome } from '../stack/home.ts';
import { withStore } from '../stack/with-store.ts';

export function register(program: Command): void {
  program
    .command('doctor')
    .description('check this machine and its installation, and say how to mend what is wrong')
    .action(async (_options: unknown, command: Command) => {
      const home = openHome();
      const [sandbox, installation] = await Promise.all([
        sandboxCheck(),
        withStore(installationChecks).catch(noDatabase),
      ]);
      const checks = [gitCheck(), sandbox, diskCheck(home), ...installation];
      const ok = checks.every(({ status }) => status !== 'fail');
      print(command, { ok, checks }, () => describeChecks(checks));
      if (!ok) process.exitCode = 1;
    });
}

function noDatabase(error: unknown): Check[] {
  return [failed('postgres', explain(error), 'Mend that first: keys, prices, workers and caps were not checked.')];
}
