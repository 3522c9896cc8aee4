// Runs the real app, and writes its template and cdk-nag's findings to the file named as the argument.
import { writeFileSync } from 'node:fs';
import { Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { app } from '../../../infra/app.ts';

const [{ template, stackName, messages }] = app.synth().stacks;
const { violations } = new AwsSolutionsChecks(app).validateScope(app);
const exceptions = app.node
  .findAll()
  .flatMap(({ node }) => node.metadata)
  .filter(({ type }) => type === Validations.ACKNOWLEDGED_RULES_METADATA_KEY)
  .flatMap(({ data }) => Object.entries(data));
const notes = messages.map(({ entry }) => entry.data).join('\n');

writeFileSync(
  process.argv[2],
  JSON.stringify({ template, stackName, notes, nag: { violations, exceptions } }),
);
