import type { ResolvedSettings, SettingsLayer, SettingsSource } from '@capstan/core';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Undo2 } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { Badge } from '@/ui/badge';
import { Button, IconButton } from '@/ui/button';
import { Input, Select, Textarea } from '@/ui/field';
import { Form } from '@/ui/form';
import { Card, Section } from '@/ui/page';
import { toast } from '@/ui/toast';
import { applyEdits, textOf, type Edits } from './edits';
import type { SettingField } from './fields';
import { SOURCES } from './sources';

interface Props extends ResolvedSettings {
  groups: Record<string, SettingField[]>;
  /** The source that this form edits, and its present values. */
  source: SettingsSource;
  layer: SettingsLayer;
  /** Absent for someone who may only read. */
  save?: (layer: SettingsLayer) => Promise<unknown>;
  /** Shown while there is nothing to save. */
  children?: ReactNode;
}

export function SettingsForm({ groups, source, layer, settings, sources, save, children }: Props) {
  const [edits, setEdits] = useState<Edits>({});
  const [faults, setFaults] = useState<Record<string, string>>({});
  const discard = () => {
    setEdits({});
    setFaults({});
  };
  const client = useQueryClient();
  const saving = useMutation({
    mutationFn: save,
    onSuccess: async () => {
      // Until the saved values are back, the edits stand in for them.
      await client.invalidateQueries();
      discard();
      toast.done('Saved. Tickets that start from now on will use it.');
    },
  });

  function submit() {
    const edited = applyEdits(layer, Object.values(groups).flat(), edits);
    setFaults(edited.kind === 'invalid' ? edited.faults : {});
    if (edited.kind === 'valid') saving.mutate(edited.layer);
  }

  return (
    <Form onSubmit={submit} className="gap-8">
      {Object.entries(groups).map(([title, fields]) => (
        <Section key={title} title={title}>
          <Card className="divide-y">
            {fields.map((field) => {
              const edit = edits[field.key];
              const from = edit === null ? null : edit === undefined ? (sources[field.key] ?? 'default') : source;
              return (
                <Row
                  key={field.key}
                  field={field}
                  text={edit === null ? '' : (edit ?? textOf(field, settings))}
                  from={from}
                  own={from === source}
                  fault={faults[field.key]}
                  onEdit={save && ((text) => setEdits({ ...edits, [field.key]: text }))}
                />
              );
            })}
          </Card>
        </Section>
      ))}
      {Object.keys(edits).length === 0 ? (
        children
      ) : (
        <div className="sticky bottom-4 flex items-center gap-2 rounded-lg border bg-raised py-2 pr-2 pl-4 shadow-float">
          <p className="min-w-0 flex-1">
            {Object.keys(faults).length > 0 ? (
              <span className="text-bad">Not saved: check {Object.keys(faults).join(', ')}</span>
            ) : (
              'Unsaved changes'
            )}
          </p>
          <Button onClick={discard}>Discard</Button>
          <Button type="submit" variant="primary" busy={saving.isPending}>
            Save
          </Button>
        </div>
      )}
    </Form>
  );
}

interface RowProps {
  field: SettingField;
  text: string;
  /** Null once reset, since the weaker source's value is known only after saving. */
  from: SettingsSource | null;
  own: boolean;
  fault?: string;
  onEdit?: (text: string | null) => void;
}

function Row({ field: { label, hint, empty, control }, text, from, own, fault, onEdit }: RowProps) {
  const id = useId();
  const props = {
    id,
    value: text,
    disabled: !onEdit,
    'aria-invalid': !!fault,
    'aria-describedby': `${id}-about`,
    onChange: ({ target }: { target: { value: string } }) => onEdit?.(target.value),
  };
  const typed = {
    ...props,
    placeholder: from ? empty : 'Inherited once saved',
    spellCheck: false,
    className: 'w-full font-mono text-xs',
  };
  return (
    <div
      role="group"
      aria-label={`${label} setting`}
      className="grid items-center gap-x-3 gap-y-1.5 px-3.5 py-2 md:grid-cols-[1fr_15rem_7.5rem]"
    >
      <div>
        <label htmlFor={id}>{label}</label>
        <p id={`${id}-about`} className={fault ? 'text-xs text-bad' : 'text-xs text-muted'}>
          {fault ?? hint}
        </p>
      </div>
      {typeof control === 'object' ? (
        <Select {...props}>
          {!from && <option value="">Inherited once saved</option>}
          {Object.keys(control).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      ) : control === 'text' || control === 'number' ? (
        <Input {...typed} type={control} step="any" />
      ) : (
        <Textarea {...typed} rows={text.split('\n').length} />
      )}
      <div className="flex items-center justify-between">
        {from && <Badge tone={own ? 'accent' : 'neutral'}>{SOURCES[from]}</Badge>}
        {own && onEdit && (
          <IconButton label={`Reset ${label}`} onClick={() => onEdit(null)}>
            <Undo2 />
          </IconButton>
        )}
      </div>
    </div>
  );
}
