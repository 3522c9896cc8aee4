// What an operation's status does not tell.
import { Link } from 'wouter';
import type { Operation, Resolved } from '../../../client/index.ts';
import { whyTwoApprovers } from '../../../client/wording.ts';
import { pages } from '../../../model/web-console.ts';
import { Note } from '../../ui/note.tsx';
import { Moment, Prose } from '../../ui/time.tsx';
import { adviceOn, problemText, problemTitle } from '../../words/advice.ts';
import { warningTitle } from '../../words/names.ts';
import { EditAgain, MakeAgain } from '../create/again.tsx';

export function Remarks({ operation }: { operation: Operation }) {
  const { action, deploymentId, status, error, warnings, resolution, cancelling, retriedBy } = operation;
  return (
    <>
      {cancelling && (
        <Note tone="info" title="This operation is being cancelled">
          Tenure makes no new call, and waits for the platform to stop. This page will then say what is left.
        </Note>
      )}
      {retriedBy && (
        <Note
          tone="info"
          title="This operation has been retried"
          actions={
            <Link href={pages.operation(retriedBy)} className="button">
              View the retry
            </Link>
          }
        />
      )}
      {error && error.code !== 'resolved' && (
        <Note
          tone={status === 'cancelled' ? 'neutral' : 'danger'}
          title={problemTitle(error)}
          isAlert
          actions={action === 'provision' && !retriedBy && <EditAgain deploymentId={deploymentId} />}
        >
          <blockquote>
            <Prose text={problemText(error)} remedy={error.remedy} />
          </blockquote>
          {!retriedBy && (
            <p>
              <strong>What to do next:</strong> {adviceOn(error.code)}
            </p>
          )}
        </Note>
      )}
      {action === 'destroy' && status === 'succeeded' && <MakeAgain deploymentId={deploymentId} />}
      {resolution && <Resolution resolution={resolution} />}
      {warnings.map(({ code, detail, remedy }, index) => (
        <Note key={index} tone="warning" title={warningTitle(code)}>
          <Prose text={detail} remedy={remedy} />
        </Note>
      ))}
      <TwoApprovers operation={operation} />
    </>
  );
}

function Resolution({ resolution: { outcome, actor, at } }: { resolution: Resolved }) {
  return (
    <Note tone="info" title={`Resolved: it was ${outcome === 'made' ? 'made' : 'not made'}`} isAlert>
      <p>
        Tenure could not tell how a request ended. {actor} looked on the platform, and said so on{' '}
        <Moment at={at} />.
      </p>
      <p>
        <strong>What to do next:</strong> Retry to carry on.
      </p>
    </Note>
  );
}

export function TwoApprovers({ operation }: { operation: Operation }) {
  const why = whyTwoApprovers(operation);
  return (
    why && (
      <Note tone="info" title={`This operation waits for ${operation.waitingFor ?? ''}`}>
        {why}
      </Note>
    )
  );
}
