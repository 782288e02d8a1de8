import { PERSON_ROLES, type PersonRole } from '@capstan/api/contract/endpoint';
import { label } from '@/format/words';
import { Badge } from '@/ui/badge';
import { Checkbox } from '@/ui/field';
import type { Entries } from '@/ui/form';

const PURPOSES: Record<PersonRole, string> = {
  admin: 'Everything, with people, keys and settings',
  lead: 'Adds repositories, and queues and steers tickets',
  gatekeeper: 'Decides what waits in the inbox',
  manager: 'Watches spend and sets budgets',
};

export function RolesField({ held }: { held: PersonRole[] }) {
  return (
    <fieldset>
      <legend className="mb-1 font-medium">Roles</legend>
      {PERSON_ROLES.map((role) => (
        <Checkbox key={role} name="roles" value={role} defaultChecked={held.includes(role)}>
          {label(role)} <span className="ml-1 text-muted">{PURPOSES[role]}</span>
        </Checkbox>
      ))}
    </fieldset>
  );
}

export const chosenRoles = ({ all }: Entries) => PERSON_ROLES.filter((role) => all('roles').includes(role));

export function RoleBadges({ roles }: { roles: PersonRole[] }) {
  return (
    <span className="flex flex-wrap gap-1">
      {roles.map((role) => (
        <Badge key={role}>{label(role)}</Badge>
      ))}
    </span>
  );
}
