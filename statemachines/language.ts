// The part of the Amazon States Language that both Step Functions and the local engine run alike.

export interface Retrier {
  ErrorEquals: string[];
  IntervalSeconds: number;
  BackoffRate: number;
  MaxAttempts: number;
}

type Condition = { Variable: string } & ({ StringEquals: string } | { IsPresent: boolean });

export type State = { Comment?: string } & (
  | {
      Type: 'Task';
      Resource: string;
      Parameters: Record<string, string>;
      TimeoutSeconds: number;
      Retry: Retrier[];
      Next: string;
    }
  | { Type: 'Choice'; Choices: (Condition & { Next: string })[]; Default: string }
  | { Type: 'Wait'; SecondsPath: string; Next: string }
  | { Type: 'Succeed'; OutputPath: string }
  | { Type: 'Fail'; ErrorPath: string; CausePath: string }
);

export interface Definition {
  Comment: string;
  StartAt: string;
  States: Record<string, State>;
}

/** The ARNs of the functions that the states call. */
export interface TaskFunctions {
  admit: string;
  step: string;
}
