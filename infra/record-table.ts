import { RemovalPolicy } from 'aws-cdk-lib';
import { AttributeType, BillingMode, ProjectionType, Table } from 'aws-cdk-lib/aws-dynamodb';
import { Key } from 'aws-cdk-lib/aws-kms';
import type { Construct } from 'constructs';
import { indexAttributes, indexNames } from '../functions/aws/table-layout.ts';

const text = (name: string) => ({ name, type: AttributeType.STRING });

/**
 * The only record of every machine, so it outlives the stack and cannot be deleted by accident. It is kept even when a
 * first deploy fails: a rollback that tried to delete a protected table would itself fail, and block the next deploy.
 */
export function recordTable(scope: Construct): Table {
  const table = new Table(scope, 'Table', {
    partitionKey: text('pk'),
    sortKey: text('sk'),
    billingMode: BillingMode.PAY_PER_REQUEST,
    pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
    deletionProtection: true,
    removalPolicy: RemovalPolicy.RETAIN,
  });
  for (const indexName of indexNames) {
    const { pk, sk } = indexAttributes(indexName);
    // With keys only, a write reaches an index only when it moves the item there.
    table.addGlobalSecondaryIndex({
      indexName,
      partitionKey: text(pk),
      sortKey: text(sk),
      projectionType: ProjectionType.KEYS_ONLY,
    });
  }
  return table;
}

/**
 * It outlives the stack too, since neither the table nor a backup of it can be read without it.
 * Only a failed first deploy takes it away.
 */
export function sealingKey(scope: Construct): Key {
  return new Key(scope, 'Key', {
    description: 'Encrypts inputs and platform tokens in the Tenure table',
    enableKeyRotation: true,
    removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
  });
}
