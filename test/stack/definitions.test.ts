import validate from 'asl-validator';
import { Engine } from '../../local/engine.ts';
import { allows } from '../support/stack/permissions.ts';
import { contextPaths, unportableIn } from '../support/stack/portable.ts';
import { functions, resourcesOf, stateMachines, arnOf } from '../support/stack/template.ts';
import { StillClock } from '../support/still-clock.ts';

describe.each(stateMachines)('$name', ({ name, definition, grants }) => {
  const isRollout = name === 'Tenure-Rollout';
  const tasks = Object.values(definition.States).filter(({ Type }) => Type === 'Task');

  test('passes asl-validator', () => {
    // It writes defaults into what it is given.
    expect(validate(structuredClone(definition))).toMatchObject({ isValid: true, errors: [] });
  });

  test('uses only what the local engine runs as Step Functions does', () => {
    expect(unportableIn(definition)).toEqual([]);
  });

  test('may call the function of each task, and waits longer than that function can run', () => {
    expect(new Set(tasks.map(({ Resource }) => Resource))).toEqual(
      new Set([functions.admit.arn, ...(isRollout ? [] : [functions.step.arn])]),
    );
    expect(allows(grants, 'lambda:InvokeFunction', functions.step.arn)).toBe(!isRollout);
    for (const { Resource, TimeoutSeconds } of tasks) {
      const called = resourcesOf('Lambda::Function').find(({ id }) => arnOf(id) === Resource);
      expect(allows(grants, 'lambda:InvokeFunction', Resource)).toBe(true);
      expect(TimeoutSeconds).toBeGreaterThan(called.Properties.Timeout);
    }
  });
});

describe('the check for what the local engine lacks', () => {
  const withTask = (fields, top = {}) => ({
    StartAt: 'Only',
    States: { Only: { Type: 'Task', Resource: functions.step.arn, TimeoutSeconds: 5, End: true, ...fields } },
    ...top,
  });
  const callback = 'arn:aws:states:::lambda:invoke.waitForTaskToken';

  test.each([
    ['JSONata for the whole machine', withTask({}, { QueryLanguage: 'JSONata' }), ['QueryLanguage']],
    ['JSONata in a state', withTask({ Output: '{% $states.result %}' }), ['Output', '{% $states.result %}']],
    ['setting a variable', withTask({ Assign: { count: 1 } }), ['Assign']],
    ['reading a variable', withTask({ Parameters: { 'count.$': '$count' } }), ['$count']],
    ['a callback', withTask({ Resource: callback }), [callback]],
    ['a task token', withTask({ Parameters: { 'token.$': '$$.Task.Token' } }), ['$$.Task.Token']],
    ['the state’s context', withTask({ Parameters: { 'at.$': '$$.State.Name' } }), ['$$.State.Name']],
    ['a task with no timeout', withTask({ TimeoutSeconds: undefined }), ['no TimeoutSeconds']],
    ['a type of state that was never tried', withTask({ Type: 'Map' }), ['Map']],
  ])('refuses %s', (_, definition, expected) => {
    expect(unportableIn(definition)).toEqual(expected);
  });

  test.each(contextPaths)('is right to allow %s', async (path) => {
    const machines = new Map([['machine', withTask({ Parameters: { 'value.$': path } })]]);

    const event = await new Promise((resolve) => {
      const engine = new Engine(machines, new StillClock(), async (_, given) => (resolve(given), {}));
      engine.start('machine', 'first', '{}');
    });

    expect(event).toEqual({ value: expect.stringMatching(/./) });
  });
});
