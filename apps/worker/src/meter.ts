import type { Meter } from '@capstan/core';
import type { Store } from '@capstan/store';
import { meterFor } from '@capstan/store/ledger/meter';
import type { Caller } from '@capstan/store/ledger/take-hold';
import { faultPoint } from './fault-points.ts';
import { persist } from './persist.ts';

/** The ledger's meter, with settlements that outlive a database restart. */
export function workerMeter(store: Store, caller: Caller): Meter {
  const meter = meterFor(store, caller);
  return {
    async hold(request, signal) {
      const result = await meter.hold(request, signal);
      faultPoint('hold_taken');
      return result;
    },
    async settle(hold, settlement) {
      faultPoint('reply_received');
      await persist(() => meter.settle(hold, settlement));
    },
  };
}
