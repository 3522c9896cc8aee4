import { readFileSync } from 'node:fs';

/** The variables with which the CDK's command would run the app, so that a test can run it directly. */
export function cdkEnvironment(config, outdir) {
  const { context } = JSON.parse(readFileSync('cdk.json', 'utf8'));
  return { ...process.env, CDK_OUTDIR: outdir, CDK_CONTEXT_JSON: JSON.stringify({ ...context, config }) };
}
