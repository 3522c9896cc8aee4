import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Operation } from '../../client/index.ts';
import { phraseOf, warningTitle } from '../words/names.ts';

export type Tone = 'neutral' | 'good' | 'info' | 'warning' | 'danger';

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`badge ${tone}`}>{children}</span>;
}

const underWay = [
  'creating',
  'destroying',
  'running',
  'queued',
  'attaching',
  'deleting',
  'working',
  'cancelling',
];
const wordsOfTones: [Tone, string[]][] = [
  ['good', ['ready', 'succeeded', 'available', 'kept', 'passed']],
  ['info', underWay],
  ['warning', ['awaiting-approval', 'recycled']],
  ['danger', ['failed', 'halted', 'missing', 'expired', 'rejected', 'left']],
];

/** The status of a deployment, an operation, a disk or a receipt's line. */
export function Status({ is: word }: { is: string }) {
  return (
    <Badge tone={wordsOfTones.find(([, words]) => words.includes(word))?.[0]}>
      {underWay.includes(word) && <LoaderCircle className="spinning" />}
      {phraseOf(word)}
    </Badge>
  );
}

export function OperationStatus({ of: { status, cancelling } }: { of: Operation }) {
  return <Status is={cancelling ? 'cancelling' : status} />;
}

export function Warnings({ of: { warnings } }: { of: Operation }) {
  return [...new Set(warnings.map(({ code }) => code))].map((code) => (
    <Badge key={code} tone="warning">
      {warningTitle(code)}
    </Badge>
  ));
}

export function Tags({ tags }: { tags: Record<string, string> }) {
  return Object.entries(tags).map(([key, value]) => (
    <span className="tag" key={key}>
      {key}={value}
    </span>
  ));
}
