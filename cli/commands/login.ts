import type { Command } from 'commander';
import { SavedLogins } from '../login/saved.ts';
import { findService, givenUrl } from '../service.ts';
import type { Terminal } from '../terminal.ts';

export function addLogin(program: Command, terminal: Terminal): void {
  program
    .command('login')
    .description('sign in through your identity provider')
    .option('--no-browser', 'only print the address to sign in at')
    .option('--device-code', 'sign in by entering a code on another device, if this one has no browser')
    .action(async ({ browser, deviceCode }: { browser: boolean; deviceCode?: boolean }, command: Command) => {
      const { url } = findService(terminal, command.optsWithGlobals());
      const { logIn } = await import('../login/flow.ts');
      const here = browser ? 'browser' : 'address';
      await logIn(terminal, url, deviceCode ? 'device-code' : here);
    });

  program
    .command('logout')
    .description('end the saved login for --url or, without --url, every saved login')
    .action(async (_, command: Command) => {
      const given = givenUrl(terminal, command.optsWithGlobals());
      const logins = new SavedLogins(terminal.env).all().filter(({ url }) => url === (given ?? url));
      if (logins.length === 0) terminal.say('There is no saved login.');
      const { logOut } = await import('../login/flow.ts');
      for (const login of logins) await logOut(terminal, login);
    });
}
