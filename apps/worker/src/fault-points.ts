/** The boundaries at which a crash would matter. Tests kill a real worker at each. */
export const FAULT_POINTS = [
  'step_claimed',
  'hold_taken',
  'reply_received',
  'commit_made',
  'result_stored',
  'pushed',
  'pull_request_opened',
] as const;

export function faultPoint(name: (typeof FAULT_POINTS)[number]): void {
  if (process.env.CAPSTAN_FAULT_POINT === name) process.kill(process.pid, 'SIGKILL');
}
