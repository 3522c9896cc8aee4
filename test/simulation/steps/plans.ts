// People look at a plan before they confirm or approve it.

/** The plan's id and the lines that lose something. Nothing, if there is no plan to be had. */
export async function lookAtPlan(path, body, { chance, clock, cloud }, user = undefined) {
  const answer = await cloud.request('POST', `${path}?dryRun=true`, body, {}, user);
  if (answer?.status !== 200) return undefined;
  // Others go on working while the plan is read.
  await clock.sleep(chance.pick([0, 5000, 30_000]));
  const { planId, changes } = answer.body;
  return { planId, losses: changes.filter(({ losesData }) => losesData) };
}
