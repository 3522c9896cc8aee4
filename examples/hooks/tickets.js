// Holds an operation until someone closes its ticket.
// Configure it with, for example: on: [before-destroy], timeout: 3d

/** A real one would keep `open` in your ticket system, with the callback address in a field that people cannot read. */
export function tickets() {
  const open = new Map();

  // The id is the same on every attempt, so a call that is sent twice opens one ticket.
  function handle({ id, operation, deployment, callbackUrl }) {
    open.set(id, { title: `${operation.actor} asks to ${operation.action} ${deployment.name}`, callbackUrl });
    return { statusCode: 202 };
  }

  /** Answers with whether the operation was still waiting. */
  async function close(id, { isApproved, comment }) {
    const { status } = await fetch(open.get(id).callbackUrl, {
      method: 'POST',
      body: JSON.stringify({ outcome: isApproved ? 'continue' : 'stop', detail: comment }),
    });
    if (status !== 200 && status !== 404)
      throw new Error(`Tenure answered ${status}. Close the ticket again.`);
    open.delete(id);
    return status === 200;
  }

  return { handle, open, close };
}
