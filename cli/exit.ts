export const exitCodes = {
  done: 0,
  failed: 1,
  usage: 2,
  differences: 3,
  stillRunning: 4,
  interrupted: 130,
} as const;

/** The command was typed wrongly. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** Ends the command with a code, once what there is to say has been said. */
export class Exit extends Error {
  override readonly name = 'Exit';

  constructor(readonly code: number) {
    super(`Exit ${code}`);
  }
}
