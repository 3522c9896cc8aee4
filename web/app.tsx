import { useQuery } from '@tanstack/react-query';
import { Route, Switch } from 'wouter';
import { ApiError } from '../client/index.ts';
import { hasNoRole } from '../client/wording.ts';
import { isUnauthenticated } from './data/api.ts';
import { meQuery } from './data/queries.ts';
import { ActivityPage } from './pages/activity.tsx';
import { AdminPage } from './pages/admin/pages.tsx';
import { ApprovalsPage } from './pages/approvals.tsx';
import { CostPage } from './pages/cost/page.tsx';
import { NewPage } from './pages/create/gallery.tsx';
import { OrderPage } from './pages/create/order.tsx';
import { CreatePage } from './pages/create/page.tsx';
import { DeploymentPage } from './pages/deployment/page.tsx';
import { DisksPage } from './pages/disks.tsx';
import { FleetPage } from './pages/fleet/page.tsx';
import { useUntickingOnLeaving } from './pages/fleet/ticks.ts';
import { NoRolePage } from './pages/no-role.tsx';
import { NotFoundPage } from './pages/not-found.tsx';
import { OperationPage } from './pages/operation/page.tsx';
import { RolloutsPage } from './pages/rollouts/list-page.tsx';
import { RolloutPage } from './pages/rollouts/page.tsx';
import { EditSchedulePage, NewSchedulePage } from './pages/schedules/edit-page.tsx';
import { SchedulesPage } from './pages/schedules/list-page.tsx';
import { SnapshotsPage } from './pages/snapshots.tsx';
import { hasLogin } from './session/login.ts';
import { MeContext } from './session/me.ts';
import { Doorstep, SignInPage } from './session/sign-in-page.tsx';
import { Shell } from './shell/shell.tsx';
import { Loaded } from './ui/states.tsx';

export function App({ signInFailure }: { signInFailure?: string }) {
  const me = useQuery({ ...meQuery, enabled: hasLogin() });
  // A login that ends later leaves the page as it is, with whatever has been typed into it.
  if (me.data)
    return (
      <MeContext value={me.data}>
        <Shell>{hasNoRole(me.data) ? <NoRolePage /> : <Pages />}</Shell>
      </MeContext>
    );
  if (!hasLogin()) return <SignInPage failure={signInFailure} />;
  if (isUnauthenticated(me.error))
    return (
      <SignInPage
        failure={`Your sign-in has ended, or is not for this service. ${me.error instanceof ApiError ? me.error.message : ''}`}
      />
    );
  return (
    <Doorstep>
      <Loaded query={me}>{() => null}</Loaded>
    </Doorstep>
  );
}

function Pages() {
  useUntickingOnLeaving();
  return (
    <Switch>
      <Route path="/" component={FleetPage} />
      <Route path="/new" component={NewPage} />
      <Route path="/new-custom" component={CreatePage} />
      <Route path="/offerings/:name">{({ name }) => <OrderPage key={name} name={name} />}</Route>
      <Route path="/deployments/:name">{({ name }) => <DeploymentPage key={name} name={name} />}</Route>
      <Route path="/operations" component={ActivityPage} />
      <Route path="/operations/:id">{({ id }) => <OperationPage key={id} id={id} />}</Route>
      <Route path="/rollouts" component={RolloutsPage} />
      <Route path="/rollouts/:id">{({ id }) => <RolloutPage key={id} id={id} />}</Route>
      <Route path="/approvals" component={ApprovalsPage} />
      <Route path="/schedules" component={SchedulesPage} />
      <Route path="/new-schedule" component={NewSchedulePage} />
      <Route path="/schedules/:name">{({ name }) => <EditSchedulePage key={name} name={name} />}</Route>
      <Route path="/disks" component={DisksPage} />
      <Route path="/snapshots" component={SnapshotsPage} />
      <Route path="/cost" component={CostPage} />
      <Route path="/admin/:name">{({ name }) => <AdminPage name={name} />}</Route>
      <Route component={NotFoundPage} />
    </Switch>
  );
}
