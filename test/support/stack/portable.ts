// What the local engine runs as Step Functions does. It ignores a field that it does not know, so this lists
// what is allowed, and anything new is refused until someone has tried it.
const flow = ['Type', 'Comment', 'InputPath', 'OutputPath'];
const fieldsByType = {
  Task: [...flow, 'Resource', 'Parameters', 'ResultPath', 'TimeoutSeconds', 'Retry', 'Catch', 'Next', 'End'],
  Choice: [...flow, 'Choices', 'Default'],
  // local/engine.ts rewrites a Wait, and keeps only these.
  Wait: ['Type', 'Comment', 'SecondsPath', 'Next'],
  Succeed: flow,
  Fail: ['Type', 'Comment', 'Error', 'Cause', 'ErrorPath', 'CausePath'],
};
const fieldsOfLists = {
  Choices: ['Variable', 'StringEquals', 'IsPresent', 'Not', 'Next'],
  Catch: ['ErrorEquals', 'ResultPath', 'Next'],
  Retry: ['ErrorEquals', 'IntervalSeconds', 'BackoffRate', 'MaxAttempts'],
};

export const contextPaths = ['$$.Execution.Id', '$$.Execution.Name', '$$.Execution.StartTime'];

const unknownFields = (object, known) => Object.keys(object).filter((field) => !known.includes(field));

const textsIn = (value) =>
  typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : [String(value)];

function isUnportable(text) {
  if (text.startsWith('$$')) return !contextPaths.includes(text);
  // JSONata, a variable, or an intrinsic function, whose arguments could hold either of the last two.
  return /^(\{%|\$\w|States\.\w+\()/.test(text);
}

function unportableInState(state) {
  if (!fieldsByType[state.Type]) return [state.Type];
  const found = [
    ...unknownFields(state, fieldsByType[state.Type]),
    ...Object.entries(fieldsOfLists).flatMap(([list, known]) =>
      (state[list] ?? []).flatMap((entry) => unknownFields(entry, known)),
    ),
    ...textsIn(state).filter(isUnportable),
  ];
  if (state.Type !== 'Task') return found;
  if (!/^arn:aws:lambda:.*:function:/.test(state.Resource)) found.push(state.Resource);
  // The local engine would stop the task after 60 seconds, where Step Functions would not.
  if (!state.TimeoutSeconds) found.push('no TimeoutSeconds');
  return found;
}

/** The features of a definition that the local engine cannot run, or would silently ignore. */
export function unportableIn(definition) {
  return [
    ...unknownFields(definition, ['Comment', 'StartAt', 'States']),
    ...Object.values(definition.States).flatMap(unportableInState),
  ];
}
