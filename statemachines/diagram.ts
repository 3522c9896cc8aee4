// Draws a definition as a Mermaid flowchart, for the docs.
import { Workflow } from '../model/workflow.ts';
import { definitions } from './index.ts';
import type { Definition, State } from './language.ts';
import { WHY_STOPPED } from './states.ts';

const shapes: Record<State['Type'], [string, string]> = {
  Task: ['[', ']'],
  Choice: ['{', '}'],
  Wait: ['[/', '/]'],
  Succeed: ['([', '])'],
  Fail: ['([', '])'],
};

/** The ways out of a state. Those that only a failure or an early end takes are dotted. */
function exitsOf(state: State): [arrow: string, next: string][] {
  if (state.Type === 'Succeed' || state.Type === 'Fail') return [];
  if (state.Type === 'Wait') return [['-->', state.Next]];
  if (state.Type === 'Task')
    return [['-->', state.Next], ...(state.Catch ?? []).map(({ Next }): [string, string] => ['-.->', Next])];
  const targets = new Set([...state.Choices.map(({ Next }) => Next), state.Default]);
  return [...targets].map((next) => [next === WHY_STOPPED ? '-.->' : '-->', next]);
}

function diagramOf({ States }: Definition): string {
  const names = Object.keys(States);
  const idOf = (name: string) => `s${names.indexOf(name)}`;
  const lines = Object.entries(States).map(([name, state]) => {
    const [open, close] = shapes[state.Type];
    const exits = exitsOf(state).map(([arrow, next]) => `; ${idOf(name)} ${arrow} ${idOf(next)}`);
    return `  ${idOf(name)}${open}"${name}"${close}${exits.join('')}`;
  });
  return ['flowchart TD', ...lines].join('\n');
}

/** Redraws each chart of a page that begins with a comment such as `%% day2`. */
export function withDiagrams(page: string): string {
  const drawn = definitions({ admit: 'admit', step: 'step' });
  return page.replace(
    /^```mermaid\n%% (\w+)\n[^`]*```/gm,
    (_, name: string) => `\`\`\`mermaid\n%% ${name}\n${diagramOf(drawn[Workflow.parse(name)])}\n\`\`\``,
  );
}
