import { SlidersHorizontal } from 'lucide-react';
import { useState } from 'react';
import { DeploymentStatus } from '../../../model/api.ts';
import type { Share } from '../../../model/search.ts';
import { Button } from '../../ui/button.tsx';
import { Field } from '../../ui/field.tsx';
import { phraseOf } from '../../words/names.ts';
import type { FilterName, Filters } from './filters.ts';

interface Props {
  shares: Share[];
  filters: Filters;
  change: (changes: Partial<Filters>) => void;
}

const any = { value: '', text: 'Any' };
const worded = (value: string) => ({ value, text: phraseOf(value) });
const orders = [
  { value: '', text: 'Attention' },
  { value: 'lease', text: 'Time left' },
  { value: 'name', text: 'Name' },
];

export function FilterBar({ shares, filters, change }: Props) {
  // Only a phone folds them away, and not if its address came with one set.
  const [areShown, show] = useState(
    Boolean(filters.team || filters.endpoint || filters.owner || filters.power || filters.status),
  );
  const bind = (path: FilterName) => ({
    path,
    value: filters[path],
    onChange: (value: string) => change({ [path]: value }),
  });
  return (
    <search className="filters">
      <Field label="Search" kind="search" placeholder="Name, machine, address, owner or tag" {...bind('q')} />
      <Button
        icon={SlidersHorizontal}
        label="More filters"
        aria-expanded={areShown}
        onClick={() => show(!areShown)}
      />
      {(['team', 'endpoint', 'owner'] as const).map((field) => {
        const known = [
          ...new Set([filters[field], ...shares.map((share) => (field === 'owner' ? '' : share[field]))]),
        ]
          .filter(Boolean)
          .sort();
        const isChoice = known.length > 1 || filters[field];
        return (
          isChoice && <Field key={field} label={phraseOf(field)} options={[any, ...known]} {...bind(field)} />
        );
      })}
      <Field label="Power" options={[any, worded('on'), worded('off')]} {...bind('power')} />
      <Field
        label="Status"
        options={[{ value: '', text: 'Any live' }, ...DeploymentStatus.options.map(worded)]}
        {...bind('status')}
      />
      <Field label="Sort by" options={orders} {...bind('sort')} />
    </search>
  );
}
