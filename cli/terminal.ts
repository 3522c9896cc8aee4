import { createInterface } from 'node:readline/promises';
import { setTimeout } from 'node:timers/promises';
import picocolors from 'picocolors';

interface Stream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Results go to `out`, and all else to `err`, so that `--json` can be piped. */
export class Terminal {
  readonly colors: Colors;

  constructor(
    readonly out: Stream,
    readonly err: Stream,
    readonly env: NodeJS.ProcessEnv,
    /** Given only when a person can answer. */
    readonly ask?: (question: string) => Promise<string>,
  ) {
    this.colors = picocolors.createColors(!!out.isTTY && !!err.isTTY && !env.NO_COLOR && env.TERM !== 'dumb');
  }

  /** Between two polls of an operation. A test overrides it to move its own clock. */
  pause(milliseconds: number): Promise<void> {
    return setTimeout(milliseconds);
  }

  /** Asks again after a typing mistake. An empty answer chooses nothing, as does having nobody to ask. */
  async choose<Choice extends string>(what: string, choices: readonly Choice[]): Promise<Choice | undefined> {
    for (;;) {
      const answer = (await this.ask?.(`${what} (${choices.join(', ')}): `))?.trim();
      const choice = choices.find((each) => each === answer?.toLowerCase());
      if (choice || !answer) return choice;
      this.say(`"${plain(answer)}" is not one of those.`);
    }
  }

  print(text = ''): void {
    this.out.write(`${text}\n`);
  }

  printJson(value: unknown): void {
    this.print(JSON.stringify(value, null, 2));
  }

  say(text = ''): void {
    this.err.write(`${text}\n`);
  }
}

export function processTerminal(): Terminal {
  const { stdin, stdout, stderr, env } = process;
  async function ask(question: string): Promise<string> {
    const prompt = createInterface({ input: stdin, output: stderr });
    // Ctrl-C and Ctrl-D reject the question, and both mean no.
    const answer = await prompt.question(question).catch(() => '');
    prompt.close();
    return answer;
  }
  return new Terminal(stdout, stderr, env, stdin.isTTY && stderr.isTTY ? ask : undefined);
}

/** Names, tags and platform messages are others' text, and must not be able to drive the terminal. */
export function plain(text: string): string {
  return text.replaceAll(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ');
}
