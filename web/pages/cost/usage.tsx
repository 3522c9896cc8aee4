import { useState } from 'react';
import { gapsIn, hoursText, moneyText, usageSheet } from '../../../client/cost.ts';
import type { UsageLine, UsageReport } from '../../../client/index.ts';
import { Field } from '../../ui/field.tsx';
import { Card } from '../../ui/layout.tsx';
import { Paged } from '../../ui/pager.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { monthOf, nameOf } from './data.ts';
import { DownloadCsv } from './download.tsx';

const hours = (title: string, figure: keyof UsageLine & `${string}Hours`): Column<UsageLine> => ({
  title,
  cell: (line) => hoursText(line[figure]),
});

export function UsageCard({ reports, grouping }: { reports: UsageReport[]; grouping: string }) {
  const [month, setMonth] = useState('');
  const report = reports.find((each) => monthOf(each) === month) ?? reports.at(-1);
  if (!report) return null;
  const isPriced = report.items.some(({ currency }) => currency);
  return (
    <Card title="Usage" actions={<DownloadCsv of="usage" sheet={() => usageSheet(reports)} />}>
      <div className="inline">
        <Field
          path="month"
          label="Month"
          options={reports.map(monthOf).reverse()}
          value={monthOf(report)}
          onChange={setMonth}
        />
      </div>
      <Paged key={report.from} items={report.items} size={20} of="lines">
        {(rows) => (
          <Table<UsageLine>
            label="Usage"
            rows={rows}
            columns={[
              { title: grouping, role: 'lead', cell: nameOf },
              isPriced && {
                title: 'Cost',
                cell: ({ cost, currency }) => moneyText(cost, currency) ?? 'No rates',
              },
              isPriced && { title: 'Saved', cell: ({ saved, currency }) => moneyText(saved, currency) },
              hours('Machine h', 'machineHours'),
              hours('CPU h', 'cpuHours'),
              hours('Memory GB-h', 'memoryGbHours'),
              hours('Disk GB-h', 'diskGbHours'),
              hours('Kept off h', 'savedMachineHours'),
            ]}
          />
        )}
      </Paged>
      {gapsIn(report.items).map((sentence) => (
        <p key={sentence} className="muted">
          {sentence}
        </p>
      ))}
    </Card>
  );
}
