import type { Test } from '../grader/answer-key.ts';
import { show } from '../grader/show.ts';
import type { Apparatus } from './apparatus.ts';

/** By a trial's position: what is wrong with the script's first attempt. */
const FLAWS = ['visible', 'none', 'visible', 'hidden', 'lasting'] as const;

/**
 * Stands in for a model, to test the lab. It knows the reference solution and spoils it on one input. It can mend that
 * only by copying the expected value out of a failure in its prompt, and is not told which arm a retry belongs to.
 */
export function scriptFor({ task, key }: Apparatus, position: number) {
  const flaw = FLAWS[position % FLAWS.length];
  const visible = key.base.filter(canBeCopied);
  const hidden = key.plus.filter((test) => canBeCopied(test) && !key.base.some(({ call }) => call === test.call));
  const spoilt = flaw === 'none' ? undefined : (flaw === 'hidden' ? hidden : visible).at(-1);
  const isCareful = position % 2 === 1;

  function solution(prompt: string): string {
    if (!spoilt) return task.reference;
    const copied = flaw === 'lasting' ? undefined : prompt.split(`Input: ${spoilt.call}\nExpected: `)[1];
    const answer = copied?.split(/\n| \((?:compared as|None counts)/)[0];
    return [
      task.reference,
      `_reference = ${task.entryPoint}`,
      `def ${task.entryPoint}(*given):`,
      `    if given == (lambda *given: given)${spoilt.call.slice(task.entryPoint.length)}:`,
      `        return ${answer ?? (spoilt.expected === true ? 'False' : '"unfinished"')}`,
      '    return _reference(*given)',
    ].join('\n');
  }

  return ({ lens, round, text }: { lens: string | null; round: number; text: string }): string => {
    if (lens === 'confidence') return `CONFIDENCE: ${flaw === 'lasting' ? 40 : 90}`;
    if (lens === 'review') return `VERDICT: ${spoilt && flaw !== 'hidden' && !isCareful ? 'wrong' : 'right'}`;
    if (lens === 'checker_tests') {
      const tests = [...visible, ...(isCareful ? hidden.slice(-1) : [])];
      return tests.map(({ call, expected }) => `assert ${call} == ${show(expected)}`).join('\n');
    }
    const startsWell = lens === 'candidates' && round === 2 && !isCareful;
    return `\`\`\`python\n${startsWell ? task.reference : solution(text)}\n\`\`\``;
  };
}

const canBeCopied = ({ call, expected }: Test) => !/more characters\)|\b(inf|nan)\b|</.test(call + show(expected));
