'use client';

import { plural } from '@capstan/core/plural';
import { getLoopHealth } from '@capstan/api/contract/loop-health';
import { Activity } from 'lucide-react';
import { useRead } from '@/api/client';
import { useRepositories } from '@/api/pages';
import { Caps, Escalations } from '@/health/caps';
import { Growth } from '@/health/growth';
import { Judges } from '@/health/judges';
import { Signs } from '@/health/signs';
import { WhatIf } from '@/health/what-if';
import { useUrlState } from '@/hooks/use-url-state';
import { NamedOptions, Select } from '@/ui/field';
import { Notice } from '@/ui/notice';
import { Page } from '@/ui/page';
import { Empty, Loaded } from '@/ui/states';

export default function HealthPage() {
  const [url, update] = useUrlState({ repository: '', tickets: '500' });
  const repositories = useRepositories().data ?? [];
  const chosen = repositories.find(({ id }) => id === url.repository);
  const demo = chosen ? chosen.demo : repositories.length > 0 && repositories.every((repository) => repository.demo);
  const sample = { repository: url.repository || undefined, tickets: Number(url.tickets), demo };
  const health = useRead(['spend'], getLoopHealth, { query: sample }, { keep: true });

  const toolbar = (
    <>
      <Select
        aria-label="Repository"
        value={url.repository}
        onChange={(event) => update({ repository: event.target.value })}
      >
        <option value="">All repositories</option>
        <NamedOptions items={repositories} />
      </Select>
      <Select aria-label="Sample" value={url.tickets} onChange={(event) => update({ tickets: event.target.value })}>
        {[50, 500, 5000].map((size) => (
          <option key={size} value={size}>
            Newest {plural(size, 'ticket')}
          </option>
        ))}
      </Select>
      {health.data && <span className="text-muted">{plural(health.data.runs, 'ticket')} read</span>}
    </>
  );
  return (
    <Page title="Loop health" toolbar={toolbar}>
      <Loaded query={health}>
        {(data) =>
          data.runs === 0 ? (
            <Empty icon={Activity} title="No ticket has started yet">
              Once some have, this page shows whether their loops converge.
            </Empty>
          ) : (
            <>
              {demo && (
                <Notice tone="violet">
                  These tickets come from the scripted demo. They say nothing about a real model.
                </Notice>
              )}
              <Signs health={data} />
              <Caps caps={data.caps} />
              <WhatIf sample={sample} />
              <Escalations health={data} />
              <Judges judges={data.judges} />
              <Growth health={data} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
