import { Download } from 'lucide-react';
import type { Sheet } from '../../../client/cost.ts';
import { csvOf } from '../../../client/csv.ts';
import { Button } from '../../ui/button.tsx';

export function DownloadCsv({ of, sheet }: { of: string; sheet: () => Sheet }) {
  function save() {
    const { headings, rows } = sheet();
    const href = URL.createObjectURL(new Blob([csvOf(headings, rows)], { type: 'text/csv' }));
    Object.assign(document.createElement('a'), { href, download: `tenure-${of}.csv` }).click();
    URL.revokeObjectURL(href);
  }
  return (
    <Button icon={Download} label={`Download CSV of ${of}`} onClick={save}>
      Download CSV
    </Button>
  );
}
