import { createHash } from 'node:crypto';
import { Settings, takeFault, type TaskFault } from './settings.ts';

export interface Journal {
  requests: { at: string; platform: string; method: string; path: string; status: number }[];
  tasks: { platform: string; kind: string; startedAt: string; endedAt: string | null }[];
  power: { at: string; machine: string; to: string }[];
  /** Each time that a platform's own lease has stopped or deleted a deployment, by its name. */
  expiries: { at: string; deployment: string }[];
}

export interface Task {
  ms: number;
  fault: TaskFault | undefined;
  end(): void;
}

/**
 * What the platforms share: time, chance, the settings and the journal. There are no timers. Whatever is due
 * happens, in order and at its own time, just before the next request is answered.
 */
export class World {
  settings = Settings.parse({});
  readonly journal: Journal = { requests: [], tasks: [], power: [], expiries: [] };
  private readonly agenda: { at: number; happen: () => void }[] = [];
  private offset = 0;
  private replaying?: number;
  private draws = 0;

  constructor(
    private readonly clock: () => number,
    private readonly seed: string,
  ) {}

  get now(): number {
    return this.replaying ?? this.clock() + this.offset;
  }

  get time(): string {
    return new Date(this.now).toISOString();
  }

  jumpTo(time: number): void {
    this.offset += time - this.now;
  }

  after(ms: number, happen: () => void): void {
    const at = this.now + Math.round(ms);
    this.agenda.splice(this.agenda.findLastIndex((entry) => entry.at <= at) + 1, 0, { at, happen });
  }

  catchUp(): void {
    const until = this.now;
    try {
      for (let next = this.agenda[0]; next && next.at <= until; next = this.agenda[0]) {
        this.agenda.shift();
        this.replaying = next.at;
        next.happen();
      }
    } finally {
      this.replaying = undefined;
    }
  }

  /** Journals a task, and says how long it takes and whether it is to go wrong. */
  beginTask(platform: string, kind: string, units = 1): Task {
    const { taskMs, spread, taskFaults } = this.settings;
    const entry: Journal['tasks'][number] = { platform, kind, startedAt: this.time, endedAt: null };
    this.journal.tasks.push(entry);
    const fault = takeFault(taskFaults, (candidate) => kind.includes(candidate.kind));
    return {
      ms: fault?.do === 'slow' ? fault.ms : units * taskMs * (1 + spread * (2 * this.random() - 1)),
      fault,
      end: () => (entry.endedAt ??= this.time),
    };
  }

  notePower(machine: string, to: string): void {
    this.journal.power.push({ at: this.time, machine, to });
  }

  noteExpiry(deployment: string): void {
    this.journal.expiries.push({ at: this.time, deployment });
  }

  /** From 0 up to 1, and the same for the same seed. */
  random(): number {
    return parseInt(this.draw().slice(0, 8), 16) / 2 ** 32;
  }

  uuid(): string {
    return this.draw().replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
  }

  shuffled<Item>(items: Item[]): Item[] {
    return items
      .map((item) => ({ item, place: this.random() }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  }

  private draw(): string {
    return createHash('sha256').update(`${this.seed} ${this.draws++}`).digest('hex');
  }
}
