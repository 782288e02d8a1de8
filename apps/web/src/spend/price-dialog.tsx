import { overridePrice, type ModelPrice } from '@capstan/api/contract/prices';
import { TOKEN_KINDS, type Rates } from '@capstan/core/money/price';
import { useState } from 'react';
import { useWrite } from '@/api/client';
import { Button } from '@/ui/button';
import { Dialog } from '@/ui/dialog';
import { Field, Input } from '@/ui/field';
import { Form, FormError, type Entries } from '@/ui/form';
import { TOKEN_NAMES } from './price-words';

function ratesIn({ text }: Entries, group: string) {
  const rate = (kind: keyof Rates) => (text(`${group}.${kind}`) ? Number(text(`${group}.${kind}`)) : undefined);
  return {
    input: rate('input') ?? 0,
    cacheRead: rate('cacheRead'),
    cacheWrite5m: rate('cacheWrite5m'),
    cacheWrite1h: rate('cacheWrite1h'),
    output: rate('output') ?? 0,
  };
}

function RateFields({ group, rates }: { group: string; rates?: Rates }) {
  return (
    <div className="grid grid-cols-2 gap-3 sm:grid-cols-3">
      {TOKEN_KINDS.map((kind) => {
        const required = kind === 'input' || kind === 'output';
        return (
          <Field key={kind} label={TOKEN_NAMES[kind]}>
            <Input
              name={`${group}.${kind}`}
              type="number"
              min={0}
              step="any"
              required={required}
              placeholder={required ? undefined : 'As input'}
              defaultValue={rates?.[kind]}
            />
          </Field>
        );
      })}
    </div>
  );
}

/** `price` is the one to start from. Without it, the dialog asks for a model's name. */
export function PriceDialog({ price, onClose }: { price: ModelPrice | null; onClose: () => void }) {
  const save = useWrite(overridePrice, { onSuccess: onClose, showsError: true });
  const [tierCount, setTierCount] = useState(price?.tiers.length ?? 0);
  const tierGroups = Array.from({ length: tierCount }, (_, i) => `tier${i}`);

  function submit(entries: Entries) {
    const tiers = tierGroups.map((group) => ({
      aboveTokens: Number(entries.text(group)),
      rates: ratesIn(entries, group),
    }));
    save.mutate({
      body: { model: price?.model ?? entries.text('model').trim(), rates: ratesIn(entries, 'base'), tiers },
    });
  }

  return (
    <Dialog
      wide
      title={price ? `Price of ${price.model}` : 'Price a model'}
      description="Dollars for a million tokens; 0 for a model that you run yourself. Past calls keep their price."
      onClose={onClose}
    >
      <Form onSubmit={submit}>
        {!price && (
          <Field label="Model" hint="As the settings name it, such as openai/qwen3-coder.">
            <Input name="model" required />
          </Field>
        )}
        <RateFields group="base" rates={price?.rates} />
        {tierGroups.map((group, i) => (
          <fieldset key={group} aria-label={`Long context ${i + 1}`} className="flex flex-col gap-3 border-t pt-4">
            <Field label="When a call's input is above this many tokens">
              <Input name={group} type="number" min={1} required defaultValue={price?.tiers[i]?.aboveTokens} />
            </Field>
            <RateFields group={group} rates={price?.tiers[i]?.rates} />
          </fieldset>
        ))}
        <FormError error={save.error} />
        <div className="flex flex-wrap gap-2">
          <Button variant="ghost" onClick={() => setTierCount(tierCount + 1)}>
            Add long-context rates
          </Button>
          {tierCount > 0 && (
            <Button variant="ghost" onClick={() => setTierCount(tierCount - 1)}>
              Remove the last
            </Button>
          )}
          <Button type="submit" variant="primary" busy={save.isPending} className="ml-auto">
            Save price
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
