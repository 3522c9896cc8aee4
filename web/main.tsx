import './no-eval.ts';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { App } from './app.tsx';
import { cache } from './data/api.ts';
import { messageOf } from '../model/problem.ts';
import { BASE_PATH } from './session/base.ts';
import { arrive } from './session/login.ts';
import { applySavedTheme } from './shell/theme.tsx';

applySavedTheme();
const failure = await arrive().then(() => undefined, messageOf);

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={cache}>
    <Router base={BASE_PATH}>
      <App signInFailure={failure} />
    </Router>
  </QueryClientProvider>,
);
