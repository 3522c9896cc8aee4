import { randomBytes } from 'node:crypto';
import { DecryptCommand, GenerateDataKeyCommand, KMSClient } from '@aws-sdk/client-kms';
import { SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { KmsEncryptor } from '../../functions/aws/encryptor.ts';
import { secretsManagerCredentials } from '../../functions/aws/secrets.ts';
import { Refusal } from '../../model/problem.ts';
import { awsError, mocked } from '../support/aws-faults.ts';

function failureWhen(arrange) {
  const { client, mock } = mocked(SecretsManagerClient);
  arrange(mock);
  return secretsManagerCredentials(client)({ secret: 'tenure/vra8' }).catch((error) => error);
}

test.each(['ResourceNotFoundException', 'AccessDeniedException'])(
  '%s is refused, naming the secret',
  async (name) => {
    const { problem } = await failureWhen((mock) => mock.rejects(awsError(name)));

    expect(problem).toMatchObject({
      code: 'endpoint-misconfigured',
      detail: expect.stringContaining('tenure/vra8'),
    });
  },
);

test('a throttled read of a secret is no refusal, which would end the operation', async () => {
  const error = await failureWhen((mock) => mock.rejects(awsError('ThrottlingException')));

  expect(error.name).toBe('ThrottlingException');
  expect(error).not.toBeInstanceOf(Refusal);
});

test('a secret that is not JSON is refused without being quoted', async () => {
  const { problem } = await failureWhen((mock) => mock.resolves({ SecretString: 'hunter2' }));

  expect(problem.detail).toBe('The secret tenure/vra8 must hold a JSON object.');
});

test('the encryptor recovers from throttling, and then asks KMS once for each key', async () => {
  const { client, mock } = mocked(KMSClient);
  const key = { Plaintext: randomBytes(32), CiphertextBlob: randomBytes(48) };
  mock.on(GenerateDataKeyCommand).rejectsOnce(awsError('ThrottlingException')).resolves(key);
  mock.on(DecryptCommand).rejectsOnce(awsError('ThrottlingException')).resolves(key);
  const [writer, reader] = [new KmsEncryptor(client, 'key'), new KmsEncryptor(client, 'key')];

  await expect(writer.encrypt('one')).rejects.toThrow('ThrottlingException');
  const [one, two] = [await writer.encrypt('one'), await writer.encrypt('two')];
  await expect(reader.decrypt(one)).rejects.toThrow('ThrottlingException');

  expect([await reader.decrypt(one), await reader.decrypt(two)]).toEqual(['one', 'two']);
  expect(mock.calls()).toHaveLength(4);
});

test('a text opens only for its own record, also when it is passed off as one of format 1', async () => {
  const { client, mock } = mocked(KMSClient);
  mock.on(GenerateDataKeyCommand).resolves({ Plaintext: randomBytes(32), CiphertextBlob: randomBytes(48) });
  const encryptor = new KmsEncryptor(client, 'key');

  const encrypted = await encryptor.encrypt('hunter2', 'spec#one');

  expect(await encryptor.decrypt(encrypted, 'spec#one')).toBe('hunter2');
  for (const text of [encrypted, encrypted.replace(/\.2$/, '')])
    await expect(encryptor.decrypt(text, 'spec#two')).rejects.toThrow(
      'spec#two was encrypted for another record',
    );
});
