import { classifyPath, isProtected } from '@capstan/workspace/gates/index';
import { baseOf, type StepHandler } from './context.ts';
import { takeTurn } from './turn.ts';

export const plan: StepHandler<'plan'> = async (context, step) => {
  const turn = await takeTurn(context, step, 'planner', baseOf(context).commit);
  if ('failure' in turn) return turn;
  const { settings } = context.state;
  const toChange = [...new Set(turn.submission.readSet.filter(({ change }) => change).map(({ path }) => path))];
  const changes = {
    sourceFiles: toChange.filter((path) => classifyPath(path, settings) === 'source').length,
    protected: toChange.some((path) => isProtected(path, settings)),
  };
  return { ...turn.submission, changes };
};

export const design: StepHandler<'design'> = async (context, step) => {
  const turn = await takeTurn(context, step, 'designer', baseOf(context).commit);
  return 'failure' in turn ? turn : turn.submission;
};
