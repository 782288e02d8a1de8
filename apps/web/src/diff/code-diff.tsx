import { plural } from '@capstan/core/plural';
import { ChevronRight } from 'lucide-react';
import { memo, useMemo } from 'react';
import { FindingCard, type ShownFinding } from '@/findings/finding';
import { count } from '@/format/quantity';
import { label } from '@/format/words';
import { Badge } from '@/ui/badge';
import { Button } from '@/ui/button';
import { Paged } from '@/ui/pager';
import { DiffLines } from './diff-lines';
import type { DiffLine, FileLines } from './lines';
import { placeFindings, type Placed } from './place-findings';

const anchorOf = (findingId: string) => `finding-${findingId}`;

export const CodeDiff = memo(function CodeDiff({ files, findings }: { files: FileLines[]; findings: ShownFinding[] }) {
  const { byPath, elsewhere } = useMemo(() => placeFindings(files, findings), [files, findings]);
  const findingsFirst = files.toSorted((a, b) => Number(byPath.has(b.path)) - Number(byPath.has(a.path)));
  return (
    <div className="flex flex-col gap-3">
      <p className="flex flex-wrap items-center gap-2 text-muted">
        {plural(files.length, 'file')}
        <LineCounts lines={files.flatMap(({ lines }) => lines)} />
        {findings.length > 0 && <span className="ml-auto">Go to</span>}
        {findings.map(({ id }) => (
          <Button
            key={id}
            className="h-6! px-1.5! font-mono text-xs"
            onClick={() => document.getElementById(anchorOf(id))?.scrollIntoView({ block: 'center' })}
          >
            {id}
          </Button>
        ))}
      </p>
      {elsewhere.map((finding) => (
        <FindingCard key={finding.id} id={anchorOf(finding.id)} finding={finding} />
      ))}
      <Paged items={findingsFirst}>
        {(file) => <File key={file.path} file={file} placed={byPath.get(file.path)} />}
      </Paged>
    </div>
  );
});

function File({ file, placed }: { file: FileLines; placed?: Placed<ShownFinding> }) {
  return (
    <details open={file.status !== 'deleted' || !!placed} className="group overflow-clip rounded-lg border">
      <summary className="sticky top-0 z-10 flex min-h-8 items-center gap-2 bg-subtle px-2.5 py-1 group-open:border-b">
        <ChevronRight className="text-muted group-open:rotate-90" />
        <span className="min-w-0 flex-1 font-mono text-xs wrap-anywhere">
          {file.from && `${file.from} → `}
          {file.path}
        </span>
        {file.status !== 'modified' && <Badge>{label(file.status)}</Badge>}
        <LineCounts lines={file.lines} />
      </summary>
      <Findings findings={placed?.atFile} />
      <DiffLines lines={file.lines} below={placed && ((line) => <Findings findings={placed.atLine.get(line)} />)} />
    </details>
  );
}

function Findings({ findings = [] }: { findings?: ShownFinding[] }) {
  if (findings.length === 0) return null;
  return (
    <div className="flex flex-col gap-2 border-y bg-subtle p-2.5">
      {findings.map((finding) => (
        <FindingCard key={finding.id} id={anchorOf(finding.id)} finding={finding} />
      ))}
    </div>
  );
}

function LineCounts({ lines }: { lines: DiffLine[] }) {
  const total = (kind: DiffLine['kind']) => count(lines.filter((line) => line.kind === kind).length);
  return (
    <span className="font-mono text-xs whitespace-nowrap">
      <span className="text-good">+{total('added')}</span> <span className="text-bad">−{total('removed')}</span>
    </span>
  );
}
