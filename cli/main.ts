#!/usr/bin/env node
import { run } from './program.ts';
import { processTerminal } from './terminal.ts';

// Versions are pinned, so the SDK's notice about a later one needing a newer Node does not apply.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

process.exitCode = await run(process.argv.slice(2), processTerminal());
