// What a person or AWS does to an execution.
const interruption = (how) => ({
  // Soon enough, often, that the tick has not yet replaced the execution.
  draw: ({ chance }) => ({ redriveAfter: chance.pick([null, null, 500, 5000, 90_000]) }),

  async play({ redriveAfter }, { clock, cloud: { executions }, note }) {
    const execution = executions.latestRunning();
    if (!execution) return;
    note(`The execution ${execution.name} gets a ${how}.`);
    executions.interrupt(execution, how);
    if (redriveAfter === null) return;
    await clock.sleep(redriveAfter);
    note(`The execution ${execution.name} gets a redrive.`);
    executions.redrive(execution);
  },
});

export const executionSteps = { stop: interruption('stop'), 'time-out': interruption('time-out') };
