import { Fragment, type ReactNode } from 'react';
import type { DiffLine } from './lines';

const BLOCK_LINES = 100;
const LINE_HEIGHT_PX = 20;
const TAGS = { added: 'ins', removed: 'del', same: 'div' } as const;

/** The browser lays out only the blocks in view, yet its own search still finds text in the others. */
export function DiffLines({ lines, below }: { lines: DiffLine[]; below?: (line: number) => ReactNode }) {
  const blocks = Array.from({ length: Math.ceil(lines.length / BLOCK_LINES) }, (_, i) =>
    lines.slice(i * BLOCK_LINES, (i + 1) * BLOCK_LINES),
  );
  return blocks.map((block, i) => (
    <div
      key={i}
      style={{ contentVisibility: 'auto', containIntrinsicBlockSize: `auto ${block.length * LINE_HEIGHT_PX}px` }}
    >
      {block.map((line, j) => (
        <Fragment key={j}>
          <Line line={line} />
          {line.after !== undefined && below?.(line.after)}
        </Fragment>
      ))}
    </div>
  ));
}

function Line({ line: { kind, text, before, after, words } }: { line: DiffLine }) {
  if (kind === 'gap') return <div className="h-5 bg-subtle pl-9 text-muted select-none">⋯</div>;
  const Tag = TAGS[kind];
  return (
    <Tag className="diff-line" data-before={before} data-after={after}>
      <span>{words?.map((word, i) => (word.changed ? <mark key={i}>{word.text}</mark> : word.text)) ?? text}</span>
    </Tag>
  );
}
