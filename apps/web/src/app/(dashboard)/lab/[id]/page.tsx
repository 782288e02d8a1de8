'use client';

import { getExperiment, stopExperiment } from '@capstan/api/contract/experiments';
import { useParams } from 'next/navigation';
import { useRead, useWrite } from '@/api/client';
import { useCan } from '@/api/session';
import { useUrlState } from '@/hooks/use-url-state';
import { Overview } from '@/lab/overview';
import { ReportView } from '@/lab/report';
import { ExperimentStatus } from '@/lab/status';
import { TrialDialog } from '@/lab/trial-dialog';
import { ScriptedBadge } from '@/ui/badge';
import { Button } from '@/ui/button';
import { Page } from '@/ui/page';
import { Loaded } from '@/ui/states';

export default function ExperimentPage() {
  const { id } = useParams<{ id: string }>();
  const [{ trial }, update] = useUrlState({ trial: '' });
  const experiment = useRead(['experiment'], getExperiment, { params: { id } });
  const stop = useWrite(stopExperiment);
  const mayStop = useCan()(stopExperiment);
  const actions = experiment.data && (
    <>
      {experiment.data.scripted && <ScriptedBadge />}
      <ExperimentStatus status={experiment.data.status} />
      {mayStop && experiment.data.status === 'running' && (
        <Button busy={stop.isPending} onClick={() => stop.mutate({ params: { id } })}>
          Stop
        </Button>
      )}
    </>
  );
  return (
    <Page title={`Experiment ${id}`} parent={{ title: 'Lab', href: '/lab' }} actions={actions}>
      <Loaded query={experiment}>
        {(read) => (
          <>
            <Overview experiment={read} />
            <ReportView experiment={read} onOpen={(number) => update({ trial: String(number) })} />
          </>
        )}
      </Loaded>
      {trial && <TrialDialog id={id} number={trial} onClose={() => update({ trial: '' })} />}
    </Page>
  );
}
