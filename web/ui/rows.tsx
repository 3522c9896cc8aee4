// A list on a form. Its values are under `path[0]`, `path[1]` and so on, as the API's errors name them.
import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, use, useRef } from 'react';
import { flushSync } from 'react-dom';
import { capitalised } from '../../model/wording.ts';
import { Button } from './button.tsx';
import { Complaints } from './complaints.ts';
import { Group } from './field.tsx';
import type { Typing, Values } from './form.tsx';

export const countKey = (path: string) => `${path}#`;

export function rowsIn(values: Values, path: string, least = 0): string[] {
  return Array.from({ length: Number(values[countKey(path)] ?? least) }, (_, index) => `${path}[${index}]`);
}

/** The rows after it move up. */
function withoutRow(values: Values, path: string, removed: number): Values {
  const start = `${path}[`;
  return Object.fromEntries(
    Object.entries(values).flatMap(([key, value]) => {
      const index = key.startsWith(start) ? parseInt(key.slice(start.length)) : -1;
      if (index === removed) return [];
      return [
        [
          index > removed ? start + String(index - 1) + key.slice(key.indexOf(']', start.length)) : key,
          value,
        ],
      ];
    }),
  );
}

interface RowsProps {
  form: Typing;
  path: string;
  label?: string;
  hint?: string;
  /** What one row is, such as "disk". */
  noun: string;
  addText?: string;
  least?: number;
  /** For rows of many fields. */
  isFramed?: boolean;
  /** What a new row begins with. */
  fresh?: (at: string) => Values;
  children: (at: string) => ReactNode;
}

export function Rows({
  form,
  path,
  label,
  hint,
  noun,
  addText,
  least = 0,
  isFramed,
  fresh,
  children,
}: RowsProps) {
  const rows = rowsIn(form.values, path, least);
  const { withdraw } = use(Complaints);
  const adder = useRef<HTMLButtonElement>(null);
  const counting = (by: number) => ({ [countKey(path)]: String(rows.length + by) });

  function add() {
    flushSync(() =>
      form.update((all) => ({ ...all, ...counting(1), ...fresh?.(`${path}[${rows.length}]`) })),
    );
    adder.current?.previousElementSibling?.querySelector<HTMLElement>('input, select')?.focus();
  }
  function remove(index: number) {
    form.update((all) => ({ ...withoutRow(all, path, index), ...counting(-1) }));
    // A complaint would otherwise stay at its number, beside another row.
    withdraw?.();
    adder.current?.focus();
  }

  return (
    <Group path={path} label={label} hint={hint}>
      {rows.map((at, index) => {
        const title = `${capitalised(noun)} ${index + 1}`;
        return (
          <fieldset key={at} className={isFramed ? 'row framed' : 'row'} aria-label={title}>
            {isFramed && <legend>{title}</legend>}
            <div className="fields">{children(at)}</div>
            <Button
              look="quiet"
              icon={Trash2}
              label={`Remove ${noun} ${index + 1}`}
              disabled={rows.length <= least}
              onClick={() => remove(index)}
            />
          </fieldset>
        );
      })}
      <Button ref={adder} icon={Plus} onClick={add}>
        {addText ?? `Add ${noun}`}
      </Button>
    </Group>
  );
}
