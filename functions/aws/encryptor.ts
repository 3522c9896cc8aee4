import { DecryptCommand, GenerateDataKeyCommand, type KMSClient } from '@aws-sdk/client-kms';
import type { EncryptionContext, Encryptor } from '../lifecycle/ports/infrastructure.ts';
import { decrypt, encrypt } from './cipher.ts';

const MOST_KEYS_REMEMBERED = 200;

/** Format 1 encrypted without a context, and without this mark. Taking it off a text does not make that one open. */
const HAS_CONTEXT = '2';

/**
 * Envelope encryption, since KMS itself encrypts only 4 KB. Encrypted text is `<wrapped key>.<ciphertext>.2`,
 * with both parts in base64. A function instance makes one data key, and remembers those it has unwrapped. That key
 * serves many records, so the context is the cipher's and not KMS's.
 */
export class KmsEncryptor implements Encryptor {
  private own?: { wrapped: string; key: Uint8Array };
  private readonly unwrapped = new Map<string, Uint8Array>();

  constructor(
    private readonly client: KMSClient,
    private readonly keyId: string,
  ) {}

  async encrypt(text: string, context: EncryptionContext): Promise<string> {
    const { wrapped, key } = (this.own ??= await this.newKey());
    return `${wrapped}.${encrypt(key, Buffer.from(text), context).toString('base64')}.${HAS_CONTEXT}`;
  }

  async decrypt(encrypted: string, context: EncryptionContext): Promise<string> {
    const [wrapped = '', body = '', mark] = encrypted.split('.');
    const key = this.unwrapped.get(wrapped) ?? (await this.unwrap(wrapped));
    try {
      return decrypt(key, Buffer.from(body, 'base64'), mark === HAS_CONTEXT ? context : '').toString();
    } catch (cause) {
      throw new Error(`What is stored as ${context} was encrypted for another record, or has been altered.`, {
        cause,
      });
    }
  }

  private async newKey() {
    const { CiphertextBlob, Plaintext } = await this.client.send(
      new GenerateDataKeyCommand({ KeyId: this.keyId, KeySpec: 'AES_256' }),
    );
    if (!CiphertextBlob || !Plaintext) throw new Error('KMS answered without a data key.');
    const wrapped = Buffer.from(CiphertextBlob).toString('base64');
    return { wrapped, key: this.remember(wrapped, Plaintext) };
  }

  private async unwrap(wrapped: string): Promise<Uint8Array> {
    const { Plaintext } = await this.client.send(
      new DecryptCommand({ KeyId: this.keyId, CiphertextBlob: Buffer.from(wrapped, 'base64') }),
    );
    if (!Plaintext) throw new Error('KMS answered without a data key.');
    return this.remember(wrapped, Plaintext);
  }

  private remember(wrapped: string, key: Uint8Array): Uint8Array {
    if (this.unwrapped.size >= MOST_KEYS_REMEMBERED) this.unwrapped.clear();
    this.unwrapped.set(wrapped, key);
    return key;
  }
}
