import type { Round } from '@capstan/api/contract/timeline';
import { Select } from '@/ui/field';
import { roundKey, roundName } from './timeline/rows';

export function RoundSelect(props: {
  label: string;
  none: string;
  rounds: Round[];
  value: string;
  onChange: (key: string) => void;
}) {
  return (
    <Select aria-label={props.label} value={props.value} onChange={({ target }) => props.onChange(target.value)}>
      <option value="">{props.none}</option>
      {props.rounds.map((round) => (
        <option key={roundKey(round)} value={roundKey(round)}>
          {roundName(round)}
        </option>
      ))}
    </Select>
  );
}
