import type { Hook, HookMessage, HookReply } from '../../../model/hooks.ts';

export interface HookCaller {
  /** Where the API is, for a hook's callback. */
  apiUrl(): string;
  /** Makes one attempt, and throws if there was no reply. No message holds the hook's address. */
  call(hook: Hook, message: HookMessage, signingSecret: () => Promise<string>): Promise<HookReply>;
}
