import type { Question, TicketState } from '@capstan/core';
import { useState } from 'react';
import { useKeys } from '@/hooks/use-keys';
import { Markdown } from '@/ui/markdown';
import { Choice } from './choice';

/** For each question, the chosen reading, from 1. */
export type Readings = (number | null)[];

/** An answer is kept as text: the reading, then any note. */
export const readingsIn = (amendments: TicketState['amendments'], questions: Question[]): Readings =>
  questions.map(({ question, readings }) => {
    const answer = `${amendments.find((amendment) => amendment.question === question)?.answer}\n`;
    return readings.findIndex((reading) => answer.startsWith(`${reading}\n`)) + 1 || null;
  });

interface Props {
  /** The item's heading, which may have asked the question already. */
  summary: string;
  questions: Question[];
  readings: Readings;
  /** Absent when it only shows what was asked and chosen. */
  onChange?: (readings: Readings) => void;
}

export function Questions({ summary, questions, readings, onChange }: Props) {
  const [cursor, setCursor] = useState(0);
  const moveTo = (index: number) => setCursor(Math.max(0, Math.min(questions.length - 1, index)));
  useKeys({ n: () => moveTo(cursor + 1), p: () => moveTo(cursor - 1) });

  return questions.map(({ question, readings: offered }, i) => (
    <div key={i} role="radiogroup" aria-label={question} className="flex flex-col gap-1.5">
      {!summary.includes(question) && (
        <div className="mb-0.5 font-medium">
          <Markdown>{question}</Markdown>
        </div>
      )}
      {offered.map((reading, j) => (
        <Choice
          key={j}
          name={`question-${i}`}
          shortcut={onChange && i === cursor ? String(j + 1) : null}
          disabled={!onChange}
          checked={readings[i] === j + 1}
          onChange={() => onChange?.(questions.map((_, k) => (k === i ? j + 1 : (readings[k] ?? null))))}
        >
          {reading}
        </Choice>
      ))}
    </div>
  ));
}
