// The part of the Amazon States Language that both Step Functions and the local engine run alike.

interface Retrier {
  ErrorEquals: string[];
  IntervalSeconds: number;
  BackoffRate: number;
  MaxAttempts: number;
}

interface Catcher {
  ErrorEquals: string[];
  ResultPath: string;
  Next: string;
}

/** The local engine takes `IsPresent: false` for a rule that never matches, so that is written with `Not`. */
type Condition = { Variable: string } & ({ StringEquals: string } | { IsPresent: true });
export type Rule = (Condition | { Not: Condition }) & { Next: string };

export type State = { Comment?: string } & (
  | {
      Type: 'Task';
      Resource: string;
      Parameters: Record<string, string>;
      TimeoutSeconds: number;
      Retry: Retrier[];
      Catch?: Catcher[];
      Next: string;
    }
  | { Type: 'Choice'; Choices: Rule[]; Default: string }
  | { Type: 'Wait'; SecondsPath: string; Next: string }
  | { Type: 'Succeed'; OutputPath: string }
  | { Type: 'Fail'; ErrorPath: string; CausePath: string }
);

export type States = Record<string, State>;

export interface Definition {
  /** What a person sees in the console, so it says what to type. */
  Comment: string;
  StartAt: string;
  States: States;
}

/** The ARNs of the functions that the states call. */
export interface TaskFunctions {
  admit: string;
  step: string;
}
